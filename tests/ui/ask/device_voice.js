// Headless Chromium has no voices, so this stands in for a device's, with the faults of phones:
// speaking takes time, what is spoken just after a cancel() is dropped and still "ends" (Safari),
// and pause() ends speech (Android). Set `device.trouble` to "error" or "mute".

window.device = {
  trouble: null,
  millisecondsACharacter: 20,
  finished: [],
  voices: [
    { name: "Cloud", lang: "en-US", localService: false, default: true },
    { name: "Local", lang: "en-GB", localService: true },
    { name: "Nube", lang: "es-US", localService: false },
  ],
};
window.SpeechSynthesisUtterance = class {
  constructor(text) {
    this.text = text;
  }
};
navigator.audioSession = { type: "auto" };

{
  let current, timer;
  let deafUntil = 0;
  const cancel = () => {
    if (!current) return;
    clearTimeout(timer);
    deafUntil = performance.now() + 200;
    current.onerror?.({ error: "interrupted" });
    current = null;
  };
  const speak = (utterance) => {
    if (!utterance.text || device.trouble === "mute") return;
    if (device.trouble === "error") return queueMicrotask(() => utterance.onerror({}));
    if (performance.now() < deafUntil) return queueMicrotask(() => utterance.onend({}));
    if (current) spy.overlaps += 1;
    current = utterance;
    const { text, rate, voice } = utterance;
    noteSpeech("device", text, { rate, voice: voice.name, session: navigator.audioSession.type });
    queueMicrotask(() => utterance.onstart?.());
    timer = setTimeout(() => {
      current = null;
      device.finished.push(text);
      utterance.onend();
    }, (device.millisecondsACharacter * text.length) / rate);
  };
  const value = Object.assign(new EventTarget(), { getVoices: () => device.voices, cancel, pause: cancel, resume() {}, speak });
  Object.defineProperty(window, "speechSynthesis", { value });
}
