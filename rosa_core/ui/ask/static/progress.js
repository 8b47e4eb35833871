// Telling the user that work goes on, since silence cannot be told from a crash.

import { isSpeaking, mention } from "./announcer.js";
import { showStatus } from "./display.js";
import { isRecording } from "./microphone.js";
import { tone } from "./tones.js";
import { words } from "./wording.js";

const REMINDER_MS = 5000;
const LOOKING_TICKS = 2;
const REAL_WAIT_MS = 400; // even an empty queue reports a place in line, for a moment

let current = null;

/** Start reminding, until `end` is called or other work starts. `reminderKey` gives the wording of the moment. */
export function startProgress(reminderKey = () => "status.still_working") {
  current?.end();
  let place = 0;
  let ticks = 0;
  let hasWaited = false;
  let placeTimer;
  const report = (otherwise) => {
    const text = place ? words("status.waiting", { place }) : words(otherwise);
    showStatus(text, "busy");
    mention(text);
  };
  const reminder = setInterval(() => {
    ticks += 1;
    // While the camera looks, its tones show that it does.
    if (isSpeaking() || isRecording() || (reminderKey() === "status.still_looking" && ticks % LOOKING_TICKS)) return;
    tone("working");
    report(reminderKey());
  }, REMINDER_MS);

  return (current = {
    onPlace(now) {
      if (now === place) return;
      place = now;
      clearTimeout(placeTimer);
      if (!place && !hasWaited) return;
      placeTimer = setTimeout(() => {
        hasWaited = true;
        report("status.working");
      }, REAL_WAIT_MS);
    },
    end() {
      clearInterval(reminder);
      clearTimeout(placeTimer);
    },
  });
}
