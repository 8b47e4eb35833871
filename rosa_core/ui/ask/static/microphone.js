// One recording at a time, between two tones. The microphone is open for no longer than that.

import { tone } from "./tones.js";
import { Failure } from "./wording.js";

const SHORTEST_MS = 300;

let current = null;

export const isRecording = () => current !== null;
export const finishRecording = () => current?.end(true);
export const cancelRecording = () => current?.end(false);

/** Record until finished, and give the sound; or until cancelled, and give null. */
export async function record({ maxSeconds, onStart }) {
  const mine = { isOver: false };
  const ended = new Promise((resolve) => {
    mine.end = (keep) => {
      if (current === mine) current = null;
      mine.isOver = true;
      resolve(keep);
    };
  });
  current = mine;
  let stream, timer;
  try {
    stream = await openMicrophone();
    if (!mine.isOver) await tone("start"); // first, or the tone would be heard as speech
    const recorder = new MediaRecorder(stream);
    const sound = new Promise((resolve) => (recorder.ondataavailable = (event) => resolve(event.data)));
    const started = performance.now();
    recorder.onstop = () => mine.end(true); // the microphone was unplugged or taken by a call
    recorder.start();
    if (!mine.isOver) onStart();
    timer = setTimeout(mine.end, (maxSeconds - 1) * 1000, true);
    const keep = await ended;
    recorder.stop();
    if (keep && performance.now() - started < SHORTEST_MS) throw new Failure("speech.silence");
    return keep ? await sound : null;
  } finally {
    mine.end(false);
    clearTimeout(timer);
    stream?.getTracks().forEach((track) => track.stop());
    if (stream) tone("end");
  }
}

async function openMicrophone() {
  if (!window.isSecureContext) throw new Failure("status.microphone_insecure");
  try {
    return await navigator.mediaDevices.getUserMedia({ audio: true });
  } catch (error) {
    throw new Failure(error.name === "NotAllowedError" ? "status.microphone_denied" : "status.microphone_missing");
  }
}
