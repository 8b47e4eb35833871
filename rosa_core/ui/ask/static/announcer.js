// Everything that is said goes through here, to one voice: the app's, or else the screen reader's.

import { byId, element } from "./dom.js";
import { isRecording } from "./microphone.js";
import { preference } from "./preferences.js";
import { deviceVoice, localVoice, serverVoice } from "./voices.js";

const VOICES = { device: deviceVoice, server: serverVoice, reader: null };
const FETCHED_AHEAD = 12; // sentences
const LIVE_REGION_MS = 20_000;
const READER_MS_A_CHARACTER = 55;

/** Paragraphs as the server pronounced them, and how far a voice has got through them. */
export class Message {
  at = 0;

  constructor(paragraphs) {
    this.paragraphs = paragraphs;
    this.sentences = paragraphs.flatMap(({ voice }, paragraph) => voice.map((text) => ({ text, paragraph })));
  }

  /** One of the page's own sentences, which need no pronouncing. */
  static of(text) {
    return new Message([{ text, voice: [text], reader: text }]);
  }

  get text() {
    return this.paragraphs.map(({ text }) => text).join(" ");
  }

  /** The number of paragraphs, once it is over. */
  get paragraph() {
    return this.sentences[this.at]?.paragraph ?? this.paragraphs.length;
  }

  set paragraph(wanted) {
    const at = this.sentences.findIndex(({ paragraph }) => paragraph >= wanted);
    this.at = at < 0 ? this.sentences.length : at;
  }

  get restForReader() {
    return this.paragraphs.slice(this.paragraph).map(({ reader }) => reader).join("\n");
  }
}

let line = []; // each a message and its manner; the first is being said
let speaking = null;
let opening = ""; // what the screen reader gets with the next message
let readerBusyUntil = 0;
let wipe;

export function speechChoice() {
  return Object.hasOwn(VOICES, preference("speech")) ? preference("speech") : localVoice() ? "device" : "server";
}

export const speechRate = () => Number(preference("rate")) || 1;
export const readerSpeaks = () => speechChoice() === "reader";
export const unlockVoice = () => VOICES[speechChoice()]?.unlock();
export const isSaying = (message) => line.some((each) => each.message === message);

/** Whether a message that matters is being heard. A page cannot know that of a screen reader, and guesses. */
export const isSpeaking = () => line.some(({ manner }) => manner !== "passing") || performance.now() < readerBusyUntil;

/** Say this, from where it was left, after all that matters. */
export const say = (message) => enqueue(message, "whole");

/** As `say`. A screen reader gets it with the next message, which might otherwise cut it off. */
export const sayFirst = (message) => enqueue(message, "opening");

/** A cue or a word on progress: dropped if something that matters is being said, and cut off by whatever comes next. */
export function mention(text) {
  if (!isSpeaking()) enqueue(Message.of(text), "passing");
}

export function stopSpeaking() {
  cutOff();
  opening = "";
  readerBusyUntil = 0;
  byId("live").replaceChildren();
}

/** Get these texts ready to be said without the server. */
export function fetchAhead(texts) {
  // Speaking will meet any failure again, and deal with it.
  texts.reduce((done, text) => done.then(() => VOICES[speechChoice()]?.fetchAhead(text)), Promise.resolve()).catch(() => {});
}

function enqueue(message, manner) {
  if (isRecording()) return;
  const voice = VOICES[speechChoice()];
  if (!voice) return toScreenReader({ message, manner });
  if (line[0]?.manner === "passing") cutOff();
  line.push({ message, manner });
  if (!speaking) speakLine(voice);
  else fetchAhead(comingUp(message));
}

function cutOff() {
  speaking?.abort();
  speaking = null;
  line = [];
}

const comingUp = ({ sentences, at }) => sentences.slice(at, at + FETCHED_AHEAD).map(({ text }) => text);

async function speakLine(voice) {
  const { signal } = (speaking = new AbortController());
  while (line.length) {
    const { message } = line[0];
    const texts = comingUp(message);
    if (!texts.length) {
      line.shift();
      continue;
    }
    fetchAhead(texts);
    const failed = await voice.speak(texts[0], speechRate(), signal).then(() => false, () => true);
    if (signal.aborted) return;
    if (failed) line.splice(0).forEach(toScreenReader);
    else message.at += 1;
  }
  speaking = null;
}

function toScreenReader({ message, manner }) {
  let text = message.restForReader;
  if (manner === "opening") return void (opening = text);
  if (manner === "whole") {
    text = `${opening} ${text}`.trim();
    opening = "";
    readerBusyUntil = Math.max(readerBusyUntil, performance.now()) + READER_MS_A_CHARACTER * text.length;
  }
  // A new node each time: screen readers pass over text that is set to what it was.
  byId("live").append(element("p", {}, text));
  // Wiped later, so that someone reading through the page does not meet the answer twice.
  clearTimeout(wipe);
  wipe = setTimeout(() => byId("live").replaceChildren(), LIVE_REGION_MS);
}
