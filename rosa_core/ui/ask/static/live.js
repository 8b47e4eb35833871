// The live camera: it helps to aim, and takes a frame by itself when the print is whole, sharp and steady.

import { Message, say, stopSpeaking } from "./announcer.js";
import { openCamera } from "./camera.js";
import { Cues } from "./cues.js";
import { showStatus } from "./display.js";
import { byId, hide, sleep } from "./dom.js";
import { drawn, toJpeg } from "./files.js";
import { post } from "./server.js";
import { tone } from "./tones.js";
import { Failure, words } from "./wording.js";

const FRAME_MS = 250;
const FRAME_WHILE_SEEKING_MS = 1500; // reading needs the cores more
const IDLE_MS = 60_000;
const BEST_OF = 3;
const STEADY = 0.03; // of the frame, that the print may move between two frames
const LIKENESS_PIXELS = 48 * 36;
const CHANGED = { shades: 24, share: 0.01 };

export class LiveCamera {
  #conversation;
  #view = null; // all that lasts from opening to closing
  #judging = Promise.resolve();

  constructor(conversation) {
    this.#conversation = conversation;
  }

  get isOpen() {
    return Boolean(this.#view?.camera);
  }

  async open() {
    if (this.#view) return;
    const view = (this.#view = Object.assign(new AbortController(), { cues: new Cues(), mode: "aiming" }));
    try {
      view.camera = await openCamera(view.signal, () => this.#closeWith(new Failure("status.camera_missing")));
    } catch (failure) {
      if (!view.signal.aborted) this.#closeWith(failure);
      return;
    }
    byId("camera").hidden = false;
    byId("speak").focus();
    this.wake();
    tell("status.camera_on");
    this.#watch(view);
  }

  /** `farewell` is said if it was open. */
  close(farewell) {
    if (!this.#view) return;
    this.#view.abort();
    this.#view = null;
    hide(byId("camera"), byId("open-camera"));
    byId("cue").textContent = "";
    this.#conversation.cameraClosed();
    if (farewell) tell(farewell);
  }

  /** No cues and no taking, until the next press. */
  rest() {
    if (!this.#view) return;
    Object.assign(this.#view, { mode: "resting", activeAt: performance.now() });
    byId("cue").textContent = "";
  }

  wake() {
    const view = this.#view;
    if (!view) return;
    view.activeAt = performance.now();
    if (view.mode === "resting") Object.assign(view, { mode: "aiming", taken: null });
  }

  /** The next frame that is taken joins the last photo. */
  addSide() {
    this.#view.taken ??= { likeness: likeness(this.snapshot()) };
    this.#view.mode = "joining";
    stopSpeaking();
    tell("status.next_side");
  }

  async capture() {
    const joins = this.#view.mode === "joining";
    const snapshot = this.snapshot();
    this.#view.taken = { likeness: likeness(snapshot) };
    if (joins) this.rest();
    this.#conversation.receive(await this.photoOf(snapshot, false), { joins });
  }

  snapshot(maxPixels = this.#conversation.limits.photoPixels) {
    return this.#view.camera.snapshot(maxPixels);
  }

  async photoOf(snapshot, isLive = true) {
    return this.#conversation.photo(Object.assign(await toJpeg(snapshot), { isFrame: true }), "camera", { isLive });
  }

  async bestFrame(signal) {
    let best = { merit: -1 };
    for (let count = 0; count < BEST_OF; count += 1) {
      const snapshot = this.snapshot();
      const { cue, sharpness } = await this.#judge(snapshot, signal);
      const merit = sharpness + (cue ? 0 : 1);
      if (merit > best.merit) best = { merit, snapshot };
    }
    const photo = await this.photoOf(best.snapshot);
    signal.throwIfAborted();
    return photo;
  }

  /** One small frame is in flight at a time. */
  #judge(snapshot, signal) {
    const small = drawn(snapshot, snapshot.width, snapshot.height, this.#conversation.limits.framePixels);
    const judged = this.#judging.then(async () => post("rosa_api/aim", await toJpeg(small, 0.8), { signal }));
    this.#judging = judged.catch(() => {});
    return judged;
  }

  #mayAim(view) {
    const { activity } = this.#conversation;
    return !view.signal.aborted && (activity ? activity === "seeking" : view.mode !== "resting");
  }

  async #watch(view) {
    while (!view.signal.aborted) {
      const { activity } = this.#conversation;
      const pause = sleep(activity === "seeking" ? FRAME_WHILE_SEEKING_MS : FRAME_MS);
      if (activity) view.activeAt = performance.now();
      if (performance.now() - view.activeAt > IDLE_MS) return this.close("status.camera_idle");
      try {
        if (this.#mayAim(view)) await this.#aim(view);
      } catch (failure) {
        // An open question reports its own failures, and a busy server may take the next frame.
        const mustTell = this.#mayAim(view) && !this.#conversation.activity && failure.key !== "server.busy";
        if (mustTell) this.#conversation.fail(forCamera(failure));
      }
      await pause;
    }
  }

  async #aim(view) {
    const aim = await this.#judge(this.snapshot(this.#conversation.limits.framePixels), view.signal);
    if (!this.#mayAim(view)) return;
    const { last } = view;
    const isSteady = Boolean(aim.box) && aim.box.every((edge, at) => Math.abs(edge - last?.box?.[at]) < STEADY);
    view.last = aim;
    if (aim.cue === "light") view.camera.switchTorchOn();
    if (aim.amount && last && !isSteady) view.activeAt = performance.now();
    if (!aim.box && !last?.box) view.taken = null; // it has left the view, and whatever comes next is news
    const isSeeking = this.#conversation.activity === "seeking";
    view.cues.follow({ ...aim, cue: aim.cue ?? (isSteady || isSeeking ? null : "still") }, isSeeking);
    if (!isSeeking && isSteady && !aim.cue && !last.cue) await this.#take(view);
  }

  async #take(view) {
    const snapshot = this.snapshot();
    const taken = { likeness: likeness(snapshot), spoken: view.taken?.spoken };
    if (view.taken && !differ(view.taken.likeness, taken.likeness)) return;
    view.taken = taken;
    const photo = await this.photoOf(snapshot);
    const { spoken, script } = await post(`rosa_api/photos/${await photo.name()}/headline`);
    const joins = view.mode === "joining";
    const isNews = spoken !== taken.spoken;
    const isWanted = view.taken === taken && this.#mayAim(view) && !this.#conversation.activity;
    if (!isWanted || !spoken || (joins && !isNews)) return photo.drop();
    taken.spoken = spoken;
    const number = this.#conversation.adopt(photo, joins).photos.length;
    if (!isNews) return;
    const added = joins ? Message.of(words("status.side_added", { number })).paragraphs : [];
    const message = new Message([...added, ...script]);
    view.activeAt = performance.now();
    tone(joins ? "side" : "photo");
    showStatus(message.text);
    say(message);
    if (joins) this.rest();
  }

  #closeWith(failure) {
    this.close();
    this.#conversation.fail(failure);
  }
}

/** Nothing is kept of a live view, so the usual sentence for a lost server would be untrue. */
export const forCamera = (failure) => (failure.key === "status.offline" ? new Failure("status.camera_offline") : failure);

function tell(key) {
  showStatus(words(key));
  say(Message.of(words(key)));
}

function likeness(snapshot) {
  const small = drawn(snapshot, snapshot.width, snapshot.height, LIKENESS_PIXELS);
  return small.getContext("2d").getImageData(0, 0, small.width, small.height).data;
}

function differ(one, other) {
  return one.filter((shade, at) => !(Math.abs(shade - other[at]) < CHANGED.shades)).length > CHANGED.share * one.length;
}
