// Headless Chromium has no voices, so this stands in for a device's. Set `device.trouble` to "error" or "mute".

window.device = {
  trouble: null,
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
Object.defineProperty(window, "speechSynthesis", {
  value: Object.assign(new EventTarget(), {
    getVoices: () => device.voices,
    cancel() {},
    speak(utterance) {
      if (!utterance.text || device.trouble === "mute") return;
      if (device.trouble === "error") return queueMicrotask(() => utterance.onerror({}));
      noteSpeech("device", utterance.text, { rate: utterance.rate, voice: utterance.voice.name });
      queueMicrotask(() => [utterance.onstart(), utterance.onend()]);
    },
  }),
});
