// The last answer or error: saying it, saying it again, and moving through a long one.

import { isSaying, mention, Message, readerSpeaks, say, stopSpeaking } from "./announcer.js";
import { focusParagraph } from "./display.js";
import { words } from "./wording.js";

const LONG = 250; // characters

export class Recital {
  #message;
  #isReading;

  /** A reading is print to be gone through, where an answer is heard in one go. */
  constructor(message, isReading = false) {
    this.#message = message;
    this.#isReading = isReading;
  }

  get isLong() {
    return this.#message.text.length > LONG;
  }

  includes(text) {
    return this.#message.text.includes(text);
  }

  start() {
    this.#message.at = 0;
    if (!(readerSpeaks() && this.#isReading && this.isLong)) return say(this.#message);
    focusParagraph(0);
    say(Message.of(words("status.reading_ready", { count: this.#message.paragraphs.length })));
  }

  /** By cancelling, and starting again at the sentence: on Android, `pause()` ends speech. */
  pauseOrResume() {
    const wasSaying = isSaying(this.#message);
    stopSpeaking();
    if (!wasSaying) this.#goOn();
  }

  move(paragraphs) {
    stopSpeaking();
    const wanted = this.#message.paragraph + paragraphs;
    this.#message.paragraph = wanted;
    if (wanted < this.#message.paragraphs.length) this.#goOn();
    else mention(words("status.no_more"));
  }

  #goOn() {
    const message = this.#message;
    if (message.paragraph === message.paragraphs.length) message.at = 0;
    if (readerSpeaks()) focusParagraph(message.paragraph);
    else say(message);
  }
}
