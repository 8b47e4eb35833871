// Passing on the server's cues so that they neither chatter nor flip.

import { isSpeaking, mention, readerSpeaks } from "./announcer.js";
import { byId } from "./dom.js";
import { aimingTone } from "./tones.js";
import { words } from "./wording.js";

const OPPOSITES = [["left", "right"], ["higher", "lower"], ["further", "closer"]];
const SETTLED_MS = 500;
const SETTLED_WHILE_TURNING_MS = 3000; // print then comes and goes by itself
const VOICE_GAP_MS = 1500;
const READER_GAP_MS = 3200;
const REVERSAL_GAP_MS = 3200;
const REPEAT_GAP_MS = { no_print: 8000, light: 8000, other: 4000 };

export class Cues {
  #seen = { cue: null, since: 0 };
  #said = { cue: null, at: -Infinity };

  follow({ cue, amount }, isTurning) {
    const now = performance.now();
    if (cue !== this.#seen.cue) this.#seen = { cue, since: now };
    if (isSpeaking()) return;
    if (amount) aimingTone(amount);
    if (now - this.#seen.since < (isTurning ? SETTLED_WHILE_TURNING_MS : SETTLED_MS)) return;
    if (isTurning && cue === "no_print") return;
    byId("cue").textContent = cue ? words(`cue.${cue}`) : "";
    if (!cue || now - this.#said.at < this.#gapBefore(cue)) return;
    this.#said = { cue, at: now };
    mention(words(`cue.${cue}`));
  }

  #gapBefore(cue) {
    const last = this.#said.cue;
    if (cue === last) return REPEAT_GAP_MS[cue] ?? REPEAT_GAP_MS.other;
    if (OPPOSITES.some((pair) => pair.includes(cue) && pair.includes(last))) return REVERSAL_GAP_MS;
    return readerSpeaks() ? READER_GAP_MS : VOICE_GAP_MS;
  }
}
