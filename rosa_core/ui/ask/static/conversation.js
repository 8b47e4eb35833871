// The course of a visit: the photos of one thing, then questions about it, one at a time.

import { fetchAhead, mention, Message, say, sayFirst, stopSpeaking } from "./announcer.js";
import { hidePicture, retireAnswer, showAnswer, showNote, showPicture, showStatus } from "./display.js";
import { byId } from "./dom.js";
import { forCamera, LiveCamera } from "./live.js";
import { cancelRecording, finishRecording, hasJustEnded, isRecording, record } from "./microphone.js";
import { learnModelHost } from "./privacy.js";
import { startProgress } from "./progress.js";
import { commandIn, hasNewQuestion, setQuestion, takeQuestion } from "./question.js";
import { Recital } from "./recital.js";
import { Photo, Scene } from "./scene.js";
import { keepLooking, needsLookingFor } from "./seeking.js";
import { post, queued } from "./server.js";
import { tone } from "./tones.js";
import { showViews } from "./views.js";
import { Failure, language, words } from "./wording.js";

const SENT_TURNS = 8;

export class Conversation {
  camera = new LiveCamera(this);
  recital = null; // the last answer or error
  limits;
  #strategy;
  #scene = new Scene(0);
  #job = null; // the question in progress; once aborted, nothing that comes of it is shown or said
  #unheard = null; // a recording that has not reached the server

  constructor(limits, strategy) {
    this.limits = limits;
    this.#strategy = strategy;
  }

  /** "listening", "framing" (choosing a live frame), "seeking", "working" or null. */
  get activity() {
    return isRecording() ? "listening" : (this.#job?.activity ?? null);
  }

  /** How the last photo came: "take", "choose" or "camera". */
  get route() {
    return this.#scene.photos.at(-1)?.route;
  }

  // Photos

  photo(file, route, { isLive = false } = {}) {
    return new Photo(file, route, this.limits, isLive ? { live: "" } : { strategy: this.#strategy() });
  }

  /** A photo that the user took or chose. It is of a new thing unless it `joins` the last. */
  async receive(photo, { joins = false } = {}) {
    if (this.activity === "seeking") {
      this.#scene.add(photo);
      return tone("side");
    }
    this.#clearAnswer();
    if (!joins) {
      if (this.route || !hasNewQuestion()) setQuestion("");
      this.#unheard = null;
    }
    const scene = this.adopt(photo, joins);
    showNote("");
    tone("working");
    showStatus(words("status.working"), "busy");
    fetchAhead([words("status.offline"), words("status.working")]);
    byId("speak").focus();
    const progress = startProgress();
    try {
      const acknowledge = (pages) => scene === this.#scene && this.#acknowledge(photo, pages);
      await Promise.all([photo.pages().then(acknowledge), photo.name()]);
      this.#look(scene);
    } catch (failure) {
      if (isBadPhoto(failure)) scene.remove([photo]);
      // A recording is worth finishing while the photo may yet get through, and a question will report it.
      if (scene === this.#scene && !this.#job && (isBadPhoto(failure) || !isRecording())) this.fail(failure);
    } finally {
      progress.end();
    }
  }

  /** Gives the photo's scene. The answer, the question and the focus stay as they are. */
  adopt(photo, joins) {
    const scene = joins ? this.#scene : this.#begin();
    scene.add(photo);
    scene.wasAsked = false;
    return scene;
  }

  needPhoto() {
    if (this.route) return true;
    this.fail(new Failure("status.need_photo"));
    byId("take").focus();
    return false;
  }

  // Questions

  /** One press starts recording. It ends by itself, or with a second press. */
  async speak() {
    if (isRecording()) return finishRecording();
    if (hasJustEnded() || !(this.camera.isOpen || this.needPhoto())) return;
    this.#abandonJob();
    stopSpeaking();
    try {
      const onStart = () => showStatus(words("status.listening"), "listening");
      // Only a lost server is kept as a failure, or a frozen one would be waited for twice.
      const onLull = (sound) => post("rosa_api/hear", sound).catch((failure) => (failure.key === "status.offline" ? failure : null));
      const recording = await record({ maxSeconds: this.limits.recordingSeconds, onStart, onLull });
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
    if (this.#unheard) return this.#run(this.#unheard, (job) => this.#hear(job));
    const question = takeQuestion();
    const command = commandIn(question);
    if (command) return this[command]();
    this.#run(question, (job) => this.#answer(question, job));
  }

  describe() {
    this.#run(this.describe, (job) => this.#tellAbout("describe", job));
  }

  read() {
    this.#run(this.read, (job) => this.#tellAbout("read", job));
  }

  repeat() {
    this.hush();
    if (this.recital) this.recital.start();
    else say(Message.of(words("status.nothing_to_repeat")));
  }

  /** Stop both talking and listening. */
  hush() {
    if (isRecording()) showStatus("");
    cancelRecording();
    stopSpeaking();
  }

  cameraClosed() {
    if (!usesCamera(this.#job)) return;
    this.#abandonJob();
    showStatus("");
  }

  leave() {
    this.hush();
    this.camera.close();
    this.#scene.drop();
  }

  fail(failure) {
    if (!this.#job) stopSpeaking(); // else what was heard of the question is still to be said
    this.#retireAnswer();
    if (isBadPhoto(failure)) byId(this.route ? "add-side" : "take").focus();
    if (failure.key === "status.signed_out") Object.assign(byId("sign-in"), { hidden: false }).focus();
    if (failure.key === "server.moved") learnModelHost(failure.details.model_host);
    if (!(failure instanceof Failure)) console.error(failure);
    const text = failure instanceof Failure ? failure.message : words("server.failed");
    tone("error");
    showStatus(text, "error");
    this.#conclude(new Recital(Message.of(text)));
  }

  /** `subject` tells one piece of work from another, so that a double tap asks once. */
  async #run(subject, work) {
    if (this.#job?.subject === subject || !(this.camera.isOpen || this.needPhoto())) return;
    cancelRecording();
    this.#abandonJob();
    stopSpeaking();
    const job = (this.#job = Object.assign(new AbortController(), { subject, activity: "working" }));
    job.progress = startProgress(() => (job.activity === "seeking" ? "status.still_looking" : "status.still_working"));
    if (subject !== this.#unheard) tone("working"); // a recording has just had its own tone
    showStatus(words("status.working"), "busy");
    mention(words("status.working"));
    try {
      await work(job);
    } catch (failure) {
      if (job.signal.aborted) return;
      this.fail(usesCamera(job) ? forCamera(failure) : failure);
    }
  }

  async #hear(job) {
    const { sound, early } = this.#unheard;
    this.#unheard.early = null; // a second try sends the sound again
    let heard = await early;
    if (heard instanceof Failure) throw heard;
    heard ??= await post("rosa_api/hear", sound, { signal: job.signal }).catch((failure) => {
      if (failure.key?.startsWith("speech.") && !job.signal.aborted) this.#unheard = null; // it would fail again
      throw failure;
    });
    job.signal.throwIfAborted();
    this.#unheard = null;
    const command = commandIn(heard.question);
    if (command) {
      this.#abandonJob();
      showStatus("");
      return this[command]();
    }
    setQuestion(heard.question);
    job.subject = takeQuestion();
    const echo = new Message(heard.script);
    showStatus(echo.text, "busy");
    sayFirst(echo);
    await this.#answer(heard.question, job);
  }

  async #answer(question, job) {
    this.#start(job);
    let answer = null;
    if (job.activity === "framing" && (await needsLookingFor(question, job.signal))) {
      job.activity = "seeking";
      showStatus(words("status.looking"), "busy");
      say(Message.of(words("status.looking")));
      answer = await keepLooking(this.camera, this.#begin(), question, job.signal);
      job.activity = "working";
    } else await this.#takeBestFrame(job);
    const scene = this.#scene;
    answer ??= await this.#call("ask", job, question, scene.turns.slice(-SENT_TURNS), this.#strategy());
    // A guess that was not worth saying must not steer the next answer.
    if (answer.certainty !== "cannot_tell") scene.turns.push([answer.question, answer.answer]);
    const isReading = answer.script.filter((paragraph) => !paragraph.is_aside).length > 1;
    this.#deliver(answer.question, answer, isReading);
    showViews(scene, answer);
  }

  async #tellAbout(endpoint, job) {
    this.#start(job);
    await this.#takeBestFrame(job);
    this.#deliver(words(endpoint === "read" ? "page.read" : "page.more"), await this.#call(endpoint, job), endpoint === "read");
  }

  /** The thing in a live view may have been swapped, so old frames answer only if the user has just joined them. */
  #start(job) {
    this.#retireAnswer();
    if (this.camera.isOpen && !this.#scene.awaitsQuestion) job.activity = "framing";
    else if (!this.route) throw new Failure("status.need_photo");
  }

  async #takeBestFrame(job) {
    if (job.activity !== "framing") return;
    this.adopt(await this.camera.bestFrame(job.signal), false);
    job.activity = "working";
  }

  async #call(endpoint, { signal, progress }, ...data) {
    const scene = this.#scene;
    const reply = await scene.use((names) => {
      signal.throwIfAborted();
      this.#look(scene);
      return queued(endpoint, [names, ...data, language()], { signal, onPlace: progress.onPlace });
    });
    signal.throwIfAborted();
    return reply;
  }

  // What is said

  #acknowledge(photo, pages) {
    const number = this.#scene.photos.indexOf(photo) + 1;
    showPicture(photo.file, "page.as_taken");
    if (isRecording()) return;
    tone(number > 1 ? "side" : "photo");
    if (this.#job || this.recital) return;
    const key = number > 1 ? "status.side_added" : pages ? "status.document_received" : "status.photo_received";
    const text = words(key, { number, count: pages });
    showStatus(text);
    say(Message.of(text));
  }

  /** Advice and codes are shown at once, and said at a quiet moment. */
  async #look(scene) {
    const look = await scene.lookOnce();
    if (scene !== this.#scene || !look?.spoken) return;
    showNote(look.spoken);
    scene.unsaid = new Message(look.script);
    this.#sayNote();
  }

  #sayNote() {
    const { unsaid } = this.#scene;
    if (this.activity || !unsaid) return;
    if (!this.recital?.includes(unsaid.text)) say(unsaid);
    this.#scene.unsaid = null;
  }

  #deliver(question, reply, isReading) {
    const scene = this.#scene;
    const recital = new Recital(new Message(reply.script), isReading);
    scene.wasAsked = true;
    showStatus("");
    showAnswer(words("page.earlier_question", { number: scene.number, question }), reply, recital.isLong);
    this.#conclude(recital);
    scene.view(reply).then((blob) => scene === this.#scene && showPicture(blob, "page.as_read"), () => {});
  }

  #conclude(recital) {
    this.#abandonJob();
    this.camera.rest();
    this.recital = recital;
    recital.start();
    this.#sayNote();
  }

  #begin() {
    this.#scene.drop();
    showNote("");
    hidePicture();
    return (this.#scene = new Scene(this.#scene.number + 1));
  }

  #abandonJob() {
    this.#job?.abort();
    this.#job?.progress.end();
    this.#job = null;
  }

  #clearAnswer() {
    this.#abandonJob();
    stopSpeaking();
    this.#retireAnswer();
  }

  #retireAnswer() {
    cancelRecording();
    this.recital = null;
    retireAnswer();
  }
}

const usesCamera = (job) => ["seeking", "framing"].includes(job?.activity);
const isBadPhoto = (failure) => failure.key?.startsWith("photo.");
