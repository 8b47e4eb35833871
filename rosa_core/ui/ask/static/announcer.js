// Everything that is said goes through here, to one voice: the app's, or else the screen reader's.

import { byId, element } from "./dom.js";
import { isRecording } from "./microphone.js";
import { preference } from "./preferences.js";
import { deviceVoice, localVoice, serverVoice } from "./voices.js";

// Up to 200 characters that end with a sentence, or failing that with a word. The first piece plays while the rest are made.
const PIECE = /\S.{0,199}$|\S.{0,199}[.!?](?=\s)|\S.{0,199}(?=\s)|\S{1,200}/gmu;
const VOICES = { device: deviceVoice, server: serverVoice, reader: null };
const LIVE_REGION_MS = 20_000;

let pieces = [];
let speaking = null;
let topic = 0; // counts interruptions, after which no more of the earlier text is fetched
let wipe;

export function speechChoice() {
  return Object.hasOwn(VOICES, preference("speech")) ? preference("speech") : localVoice() ? "device" : "server";
}

export const speechRate = () => Number(preference("rate")) || 1;
export const isSpeaking = () => speaking !== null;
export const unlockVoice = () => VOICES[speechChoice()]?.unlock();

/** Say this after what is being said. */
export function say(text) {
  if (isRecording()) return;
  const voice = VOICES[speechChoice()];
  if (!voice) return toScreenReader(text);
  const more = split(text);
  pieces.push(...more);
  if (!speaking) speakPieces(voice);
  fetchAhead(more);
}

export function sayNow(text) {
  stopSpeaking();
  topic += 1;
  say(text);
}

export function stopSpeaking() {
  speaking?.abort();
  speaking = null;
  pieces = [];
  byId("live").replaceChildren();
}

/** Get these texts ready to be said without the server. */
export async function fetchAhead(texts) {
  const mine = topic;
  try {
    for (const text of texts) if (mine === topic) await VOICES[speechChoice()]?.fetchAhead(text);
  } catch {} // speaking will meet the same failure, and deal with it
}

/** Lines within a paragraph are read as one; a paragraph starts a new piece. */
function split(text) {
  return text.replace(/(?<!\n)\n(?!\n)/g, " ").match(PIECE) ?? [];
}

async function speakPieces(voice) {
  const { signal } = (speaking = new AbortController());
  while (pieces.length) {
    const failed = await voice.speak(pieces[0], speechRate(), signal).then(() => false, () => true);
    if (signal.aborted) return;
    if (failed) toScreenReader(pieces.splice(0).join(" "));
    else pieces.shift();
  }
  speaking = null;
}

function toScreenReader(text) {
  // A new node each time: screen readers pass over text that is set to what it was.
  byId("live").append(element("p", {}, text));
  // Wiped later, so that someone reading through the page does not meet the answer twice.
  clearTimeout(wipe);
  wipe = setTimeout(() => byId("live").replaceChildren(), LIVE_REGION_MS);
}
