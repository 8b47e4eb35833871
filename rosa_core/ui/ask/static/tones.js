// Web Audio: short sounds that need no voice and no server, and the loudness of the microphone.

const NOTE_SECONDS = 0.07;
const NOTES = { photo: [784], side: [784, 784], start: [587, 880], end: [880, 587], working: [440], error: [233, 196, 196] };
const [LOWEST_AIM, AIM_OCTAVES, AIM_VOLUME] = [300, 2, 0.08];
const LOWEST_SPEECH = 200; // hertz; below it are hum and handling

let context;

/** Call from a tap or a key press: Safari starts no sound otherwise. */
export function unlockTones() {
  if (!context) setAudioSession("playback");
  context ??= new AudioContext();
  context.resume();
}

/** Unless it is told that the page plays or records, an iPhone's silent switch mutes tones and speech. */
export function setAudioSession(type) {
  if (navigator.audioSession) navigator.audioSession.type = type;
}

/** Resolves when the tone is over. */
export const tone = (name) => play(NOTES[name], 0.25);

/** The more print is in view, from 0 to 1, the higher. */
export const aimingTone = (amount) => play([LOWEST_AIM * 2 ** (AIM_OCTAVES * amount)], AIM_VOLUME);

export function listenTo(stream) {
  const source = context.createMediaStreamSource(stream);
  const analyser = new AnalyserNode(context, { fftSize: 2048 });
  const samples = new Float32Array(analyser.fftSize);
  source.connect(new BiquadFilterNode(context, { type: "highpass", frequency: LOWEST_SPEECH })).connect(analyser);
  return {
    decibels() {
      analyser.getFloatTimeDomainData(samples);
      return 10 * Math.log10(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);
    },
    close: () => source.disconnect(),
  };
}

function play(frequencies, loudness) {
  unlockTones();
  frequencies.forEach((frequency, index) => {
    const start = context.currentTime + index * NOTE_SECONDS;
    const note = new OscillatorNode(context, { frequency });
    const volume = new GainNode(context, { gain: 0 });
    volume.gain.setTargetAtTime(loudness, start, 0.004).setTargetAtTime(0, start + NOTE_SECONDS - 0.015, 0.004);
    note.connect(volume).connect(context.destination);
    note.start(start);
    note.stop(start + NOTE_SECONDS);
  });
  return new Promise((resolve) => setTimeout(resolve, (frequencies.length + 1) * NOTE_SECONDS * 1000));
}
