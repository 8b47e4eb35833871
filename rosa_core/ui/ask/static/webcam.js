// A laptop's camera, in a dialog. Nothing is mirrored, on screen or in the photo.

import { byId } from "./dom.js";
import { toJpeg } from "./photo.js";
import { Failure } from "./wording.js";

const CAMERA = { video: { facingMode: "environment", width: { ideal: 4096 }, height: { ideal: 3072 } } };

/** The photo, or null if the dialog is closed without one. */
export async function photoFromWebcam() {
  const dialog = byId("webcam-dialog");
  const video = byId("webcam-video");
  let stream;
  try {
    stream = await navigator.mediaDevices.getUserMedia(CAMERA);
    video.srcObject = stream;
    await video.play();
    dialog.showModal();
    return await new Promise((resolve) => {
      byId("capture").onclick = () => resolve(toJpeg(video, video.videoWidth, video.videoHeight));
      byId("close-webcam").onclick = dialog.onclose = () => resolve(null);
    });
  } catch {
    throw new Failure("status.webcam_failed");
  } finally {
    stream?.getTracks().forEach((track) => track.stop());
    video.srcObject = null;
    dialog.close();
  }
}
