// Short sounds that need no voice and no server.

const NOTE_SECONDS = 0.07;
const NOTES = { photo: [784], start: [587, 880], end: [880, 587], working: [440], error: [233, 196, 196] };

let context;

/** Call from a tap or a key press: Safari starts no sound otherwise. */
export function unlockTones() {
  context ??= new AudioContext();
  context.resume();
}

/** Resolves when the tone is over. */
export function tone(name) {
  unlockTones();
  NOTES[name].forEach((frequency, index) => {
    const start = context.currentTime + index * NOTE_SECONDS;
    const note = new OscillatorNode(context, { frequency });
    const volume = new GainNode(context, { gain: 0 });
    volume.gain.setTargetAtTime(0.25, start, 0.004).setTargetAtTime(0, start + NOTE_SECONDS - 0.015, 0.004);
    note.connect(volume).connect(context.destination);
    note.start(start);
    note.stop(start + NOTE_SECONDS);
  });
  return new Promise((resolve) => setTimeout(resolve, (NOTES[name].length + 1) * NOTE_SECONDS * 1000));
}
