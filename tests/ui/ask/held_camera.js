// A camera that shows whatever picture a test holds up with `holdUp(address)`. It has a torch, and the screen a wake lock.

window.phone = { torch: false, awake: false, picture: null };
window.holdUp = async (src) => {
  const picture = Object.assign(new Image(), { src });
  await picture.decode();
  phone.picture = picture;
};

{
  const canvas = Object.assign(document.createElement("canvas"), { width: 960, height: 720 });
  setInterval(() => phone.picture && canvas.getContext("2d").drawImage(phone.picture, 0, 0, 960, 720), 100);
  const real = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async (wishes) => {
    if (!wishes.video) return real(wishes);
    const stream = canvas.captureStream();
    Object.assign(stream.getVideoTracks()[0], {
      getCapabilities: () => ({ torch: true }),
      applyConstraints: async ({ advanced: [{ torch }] }) => (phone.torch = torch),
    });
    phone.wishes = wishes;
    spy.streams.push(stream);
    return stream;
  };
  const request = async () => ((phone.awake = true), { release: () => (phone.awake = false) });
  Object.defineProperty(navigator, "wakeLock", { value: { request } });
}
