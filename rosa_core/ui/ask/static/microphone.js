// One recording at a time, between two tones. The microphone is open for no longer than that.

import { listenTo, setAudioSession, tone } from "./tones.js";
import { Failure } from "./wording.js";

const DOUBLE_TAP_MS = 400;
const AFTER_ENDING_MS = 2000; // a press this soon was meant to end it
const TICK_MS = 50;
const LULL_MS = 600;
const PAUSE_MS = 1500; // longer than a breath
const NO_WORDS_MS = 8000;
const SYLLABLE_TICKS = 4;
const [QUIETEST_SPEECH, OVER_BACKGROUND, UNDER_SPEECH] = [-60, 8, 25]; // decibels

let current = null;
let endedItselfAt = -Infinity;

export const isRecording = () => current !== null;
export const hasJustEnded = () => performance.now() - endedItselfAt < AFTER_ENDING_MS;
export const finishRecording = () => performance.now() - current.startedAt > DOUBLE_TAP_MS && current.end(true);
export const cancelRecording = () => current?.end(false);

/**
 * Record until the speaker stops or it is finished, and give `{ sound, early }`; or until cancelled, and give null.
 * `onLull` gets the sound so far. What it returns is `early`, if nothing more was said.
 */
export async function record({ maxSeconds, onStart, onLull }) {
  const mine = { isOver: false, startedAt: Infinity };
  const ended = new Promise((resolve) => {
    mine.end = (keep) => {
      if (current === mine) current = null;
      mine.isOver = true;
      resolve(keep);
    };
  });
  current = mine;
  let stream, meter, ticker;
  try {
    setAudioSession("play-and-record");
    stream = await openMicrophone();
    if (!mine.isOver) await tone("start"); // first, or the tone would be heard as speech
    const recorder = new MediaRecorder(stream);
    const pieces = [];
    let lull = null;
    recorder.ondataavailable = ({ data }) => {
      pieces.push(data);
      if (lull && !mine.isOver) lull.early ??= onLull(new Blob(pieces));
    };
    const stopped = new Promise((resolve) => (recorder.onstop = resolve));
    stopped.then(() => mine.end(true)); // the microphone was unplugged or taken by a call
    recorder.start();
    mine.startedAt = performance.now();
    if (!mine.isOver) onStart();
    const levels = [];
    meter = listenTo(stream);
    ticker = setInterval(() => {
      levels.push({ at: performance.now() - mine.startedAt, level: meter.decibels() });
      const now = levels.at(-1).at;
      const quiet = now - lastSpeechAt(levels); // NaN until there is speech
      if (!(quiet > LULL_MS)) lull = null;
      else if (!lull && recorder.state === "recording") {
        lull = {};
        recorder.requestData();
      }
      if (!(quiet > PAUSE_MS || now > (Number.isNaN(quiet) ? NO_WORDS_MS : (maxSeconds - 1) * 1000))) return;
      endedItselfAt = performance.now();
      mine.end(true);
    }, TICK_MS);
    const keep = await ended;
    recorder.stop();
    await stopped;
    return keep ? { sound: new Blob(pieces), early: lull?.early } : null;
  } finally {
    mine.end(false);
    clearInterval(ticker);
    meter?.close();
    stream?.getTracks().forEach((track) => track.stop());
    if (!current) setAudioSession("playback");
    if (stream) tone("end");
  }
}

/** Speech and background are judged afresh from all that was heard, so it does not matter which came first. */
function lastSpeechAt(levels) {
  // A microphone gives exact zeros while it starts, which say nothing of the room.
  const start = Math.max(0, levels.findIndex(({ level }) => level > -Infinity));
  const sorted = levels.slice(start).map(({ level }) => Math.max(level, -120)).sort((one, other) => one - other);
  const [background, speech] = [sorted[Math.floor(sorted.length / 10)], sorted.at(-SYLLABLE_TICKS)];
  if (!(speech > Math.max(QUIETEST_SPEECH, background + OVER_BACKGROUND))) return NaN;
  const threshold = Math.max(speech - UNDER_SPEECH, background + Math.min(OVER_BACKGROUND, (speech - background) / 2));
  return levels.findLast(({ level }) => level > threshold).at;
}

async function openMicrophone() {
  if (!window.isSecureContext) throw new Failure("status.microphone_insecure");
  try {
    return await navigator.mediaDevices.getUserMedia({ audio: true });
  } catch (error) {
    throw new Failure(error.name === "NotAllowedError" ? "status.microphone_denied" : "status.microphone_missing");
  }
}
