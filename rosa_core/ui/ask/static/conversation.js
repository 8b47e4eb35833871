// The course of a visit: a photo, then questions about it, one at a time.

import { fetchAhead, say, sayNow, stopSpeaking } from "./announcer.js";
import { hidePicture, retireAnswer, showAnswer, showNote, showPicture, showStatus } from "./display.js";
import { byId } from "./dom.js";
import { cancelRecording, finishRecording, isRecording, record } from "./microphone.js";
import { Photo } from "./photo.js";
import { startProgress } from "./progress.js";
import { post, queued } from "./server.js";
import { tone } from "./tones.js";
import { showViews } from "./views.js";
import { Failure, language, words } from "./wording.js";

const SENT_TURNS = 8;

export class Conversation {
  #limits;
  #strategy;
  #photo = null;
  #photoCount = 0;
  #hasLooked = false;
  #job = null; // the question in progress; once aborted, nothing that comes of it is shown or said
  #unheard = null; // a recording that has not reached the server
  #unsaid = ""; // advice and codes, waiting for a quiet moment
  #answer = "";

  constructor(limits, strategy) {
    this.#limits = limits;
    this.#strategy = strategy;
  }

  async newPhoto(file) {
    this.#forgetPhoto();
    const photo = (this.#photo = new Photo(file, this.#limits, this.#strategy()));
    this.#photoCount += 1;
    tone("photo");
    this.#tell(words("status.photo_received"));
    fetchAhead([words("status.offline"), words("status.working")]);
    showPicture(file, "page.as_taken");
    byId("speak").focus();
    const progress = startProgress();
    try {
      await photo.name();
      if (photo !== this.#photo) return;
      if (!this.#job && !isRecording()) showStatus(words("status.photo_received"));
      this.#look(photo);
    } catch (failure) {
      // A recording is worth finishing while the photo may yet get through.
      if (photo === this.#photo && (isBadPhoto(failure) || !isRecording())) this.fail(failure);
    } finally {
      progress.end();
    }
  }

  /** The first press starts recording, and the second asks. */
  async speak() {
    if (isRecording()) return finishRecording();
    if (!this.#needPhoto()) return;
    this.#job?.abort();
    this.#job = null;
    stopSpeaking();
    try {
      const onStart = () => showStatus(words("status.listening"), "listening");
      const recording = await record({ maxSeconds: this.#limits.recordingSeconds, onStart });
      if (!recording) return;
      this.#unheard = recording;
      this.ask();
    } catch (failure) {
      this.fail(failure);
      if (failure.key?.startsWith("status.microphone")) byId("question").focus();
    }
  }

  questionEdited() {
    this.#unheard = null;
  }

  ask() {
    if (isRecording()) return finishRecording();
    this.#run(async (photo, call, signal) => {
      if (this.#unheard) await this.#hear(signal);
      const answer = await call("ask", byId("question").value, photo.turns.slice(-SENT_TURNS), this.#strategy());
      // A guess that was not worth saying must not steer the next answer.
      if (answer.certainty !== "cannot_tell") photo.turns.push([answer.question, answer.answer]);
      this.#deliver(answer.question, [answer.spoken], answer.certainty, answer);
      showViews(photo, answer);
    });
  }

  describe() {
    this.#run(async (_, call) => {
      const answer = await call("describe");
      this.#deliver(words("page.more"), [answer.spoken], "long", answer);
    });
  }

  read() {
    this.#run(async (_, call) => {
      const reading = await call("read");
      this.#deliver(words("page.read"), [...reading.paragraphs, ...reading.notes], "long", reading);
    });
  }

  repeat() {
    this.hush();
    sayNow(this.#answer || byId("photo-note").textContent || words("status.nothing_to_repeat"));
  }

  /** Stop both talking and listening. */
  hush() {
    if (isRecording()) showStatus("");
    cancelRecording();
    stopSpeaking();
  }

  leave() {
    this.hush();
    this.#photo?.drop();
  }

  fail(failure) {
    this.#clearAnswer();
    if (isBadPhoto(failure)) {
      this.#forgetPhoto();
      byId("take").focus();
    }
    if (!(failure instanceof Failure)) console.error(failure);
    tone("error");
    this.#tell(failure instanceof Failure ? failure.message : words("server.failed"), "error");
    this.#sayNote();
  }

  async #run(work) {
    if (!this.#needPhoto()) return;
    this.#clearAnswer();
    const photo = this.#photo;
    const { signal } = (this.#job = new AbortController());
    const { onPlace, end } = startProgress();
    signal.addEventListener("abort", end);
    if (!this.#unheard) tone("working"); // a recording has just had its own tone
    this.#tell(words("status.working"), "busy");

    const call = async (endpoint, ...data) => {
      const reply = await photo.use((name) => {
        signal.throwIfAborted();
        this.#look(photo);
        return queued(endpoint, [name, ...data, language()], { signal, onPlace });
      }, signal);
      signal.throwIfAborted();
      return reply;
    };
    try {
      await work(photo, call, signal);
    } catch (failure) {
      if (!signal.aborted) this.fail(failure);
    } finally {
      end();
    }
  }

  async #hear(signal) {
    try {
      const { question } = await post("rosa_api/hear", this.#unheard);
      signal.throwIfAborted();
      this.#unheard = null;
      byId("question").value = question;
      this.#tell(words("status.heard", { question }), "busy");
    } catch (failure) {
      if (!signal.aborted && failure.key?.startsWith("speech.")) this.#unheard = null; // it would fail again
      throw failure;
    }
  }

  async #look(photo) {
    if (this.#hasLooked) return;
    this.#hasLooked = true;
    const look = await photo.look().catch(() => null);
    if (photo !== this.#photo) return;
    this.#hasLooked = look !== null; // if not, the next question tries again
    if (!look?.spoken) return;
    showNote(look.spoken);
    this.#unsaid = look.spoken;
    this.#sayNote();
  }

  #sayNote() {
    if (this.#job || isRecording() || !this.#unsaid) return;
    if (!this.#answer.includes(this.#unsaid)) say(this.#unsaid);
    this.#unsaid = "";
  }

  #deliver(question, paragraphs, kind, view) {
    this.#job = null;
    this.#answer = paragraphs.join("\n\n");
    sayNow(this.#answer);
    this.#sayNote();
    showStatus("");
    showAnswer(words("page.earlier_question", { number: this.#photoCount, question }), paragraphs, kind);
    const photo = this.#photo;
    photo.view(view).then((blob) => photo === this.#photo && showPicture(blob, "page.as_read"), () => {});
  }

  #tell(text, state = "") {
    showStatus(text, state);
    sayNow(text);
  }

  #needPhoto() {
    if (this.#photo) return true;
    this.fail(new Failure("status.need_photo"));
    byId("take").focus();
    return false;
  }

  #clearAnswer() {
    cancelRecording();
    this.#job?.abort();
    this.#job = null;
    this.#answer = "";
    retireAnswer();
  }

  #forgetPhoto() {
    this.#clearAnswer();
    this.#photo?.drop();
    this.#photo = this.#unheard = null;
    this.#hasLooked = false;
    this.#unsaid = "";
    showNote("");
    hidePicture();
  }
}

const isBadPhoto = (failure) => failure.key?.startsWith("photo.");
