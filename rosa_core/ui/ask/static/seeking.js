// An open question: frames are read one after another while the thing turns, until the server has its answer.

import { isSpeaking } from "./announcer.js";
import { sleep } from "./dom.js";
import { post } from "./server.js";
import { tone } from "./tones.js";

const PATIENCE_MS = 45_000;
const FOLLOWER_MS = 300;

const seek = (request, signal) => post("rosa_api/seek", JSON.stringify(request), { signal });

export async function needsLookingFor(question, signal) {
  return !(await seek({ question }, signal)).is_over;
}

/** Fill the scene with the thing's sides. It gives the answer, or null if that is for the model to confirm. */
export async function keepLooking(camera, scene, question, signal) {
  const deadline = performance.now() + PATIENCE_MS;
  scene.wasAsked = true;
  let waiting = null;
  for (;;) {
    const photo = await camera.photoOf(waiting ?? camera.snapshot());
    signal.throwIfAborted();
    scene.add(photo);
    // By the time that this frame is read, its print may have turned away. One from just after it can still confirm it.
    const follower = waiting ? null : sleep(FOLLOWER_MS).then(() => camera.isOpen && camera.snapshot());
    const sent = [...scene.photos];
    const is_last = performance.now() > deadline;
    const [names, search] = await scene.use(async (photos) => [photos, await seek({ question, photos, is_last }, signal)], sent);
    scene.remove(sent.filter((_, at) => !search.kept.includes(names[at])));
    if (search.is_over) return search.answer;
    if (search.kept.length === sent.length && !search.is_near && !isSpeaking()) tone("side");
    const next = await follower;
    signal.throwIfAborted();
    waiting = search.is_near ? next : null;
  }
}
