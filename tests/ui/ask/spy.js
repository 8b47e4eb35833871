// Notes what a listener would notice. Everything still really happens.

window.spy = { said: [], tones: [], streams: [], sounds: [], overlaps: 0, intoMicrophone: [] };

window.noteSpeech = (by, text, more = {}) => {
  spy.said.push({ by, text, at: performance.now(), ...more });
  if (spy.streams.some((stream) => stream.getAudioTracks()[0]?.readyState === "live")) spy.intoMicrophone.push(text);
};

new MutationObserver((changes) => {
  for (const { target, addedNodes } of changes) {
    const region = (target.closest ? target : target.parentElement)?.closest("[aria-live], [role=status], [role=alert]");
    const text = [...(addedNodes.length ? addedNodes : target.data ? [target] : [])].map((node) => node.textContent).join(" ");
    if (region && text.trim()) noteSpeech("reader", text);
  }
}).observe(document, { childList: true, characterData: true, subtree: true });

const wrap = (owner, name, wrapper) => {
  const real = owner[name];
  owner[name] = function (...given) {
    return wrapper.call(this, () => real.apply(this, given), ...given);
  };
};

// Which text a sound holds is known by following it from the request to the player.
const textOf = new Map();
wrap(window, "fetch", (real, _, options) => real().then((response) => (textOf.set(response, options?.body), response)));
wrap(Response.prototype, "blob", function (real) {
  return real().then((blob) => (textOf.set(blob, textOf.get(this)), blob));
});
wrap(URL, "createObjectURL", (real, blob) => {
  const url = real();
  textOf.set(url, textOf.get(blob));
  return url;
});
wrap(HTMLAudioElement.prototype, "play", async function (real) {
  const text = textOf.get(this.src);
  await real();
  if (spy.sounds.some((other) => other !== this && !other.paused)) spy.overlaps += 1;
  spy.sounds.push(this);
  noteSpeech("server", text, { rate: this.playbackRate });
});

wrap(OscillatorNode.prototype, "start", function (real) {
  spy.tones.push(this.frequency.value);
  real();
});
if (navigator.mediaDevices) {
  wrap(navigator.mediaDevices, "getUserMedia", (real) => {
    spy.prompted = true;
    return real().then((stream) => (spy.streams.push(stream), stream));
  });
}
