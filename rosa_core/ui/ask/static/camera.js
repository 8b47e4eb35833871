// The rear camera, its torch and the screen's wake lock, held together. Nothing is mirrored, on screen or in a frame.

import { byId } from "./dom.js";
import { drawn } from "./files.js";
import { Failure } from "./wording.js";

const WISHES = { video: { facingMode: "environment", width: { ideal: 4096 }, height: { ideal: 3072 } } };

/** Open until `signal` aborts. `onLost` is called if it is unplugged, or taken by another app. */
export async function openCamera(signal, onLost) {
  if (!window.isSecureContext) throw new Failure("status.camera_insecure");
  const video = byId("video");
  const onRelease = (release) => (signal.aborted ? release() : signal.addEventListener("abort", release));
  try {
    const stream = await navigator.mediaDevices.getUserMedia(WISHES);
    const [track] = stream.getVideoTracks();
    onRelease(() => track.stop());
    signal.throwIfAborted();
    track.onended = onLost;
    video.srcObject = stream;
    onRelease(() => (video.srcObject = null));
    navigator.wakeLock?.request("screen").then((lock) => onRelease(() => lock.release()), () => {});
    await video.play();
    return {
      snapshot: (maxPixels) => drawn(video, video.videoWidth, video.videoHeight, maxPixels),
      switchTorchOn() {
        if (track.getCapabilities?.().torch) track.applyConstraints({ advanced: [{ torch: true }] }).catch(() => {});
      },
    };
  } catch (error) {
    throw new Failure(error.name === "NotAllowedError" ? "status.camera_denied" : "status.camera_missing");
  }
}
