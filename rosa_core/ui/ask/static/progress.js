// Telling the user that work goes on, since silence cannot be told from a crash.

import { isSpeaking, say, sayNow } from "./announcer.js";
import { showStatus } from "./display.js";
import { isRecording } from "./microphone.js";
import { tone } from "./tones.js";
import { words } from "./wording.js";

const REMINDER_MS = 5000;
const REAL_WAIT_MS = 400; // even an empty queue reports a place in line, for a moment

let current = null;

/** Start reminding, until `end` is called or other work starts. */
export function startProgress() {
  current?.end();
  let place = 0;
  let hasWaited = false;
  let placeTimer;
  const report = (speak, otherwise) => {
    const text = place ? words("status.waiting", { place }) : words(otherwise);
    showStatus(text, "busy");
    speak(text);
  };
  const reminder = setInterval(() => {
    if (isSpeaking() || isRecording()) return;
    tone("working");
    report(say, "status.still_working");
  }, REMINDER_MS);

  return (current = {
    onPlace(now) {
      if (now === place) return;
      place = now;
      clearTimeout(placeTimer);
      if (!place && !hasWaited) return;
      placeTimer = setTimeout(() => {
        hasWaited = true;
        report(sayNow, "status.working");
      }, REAL_WAIT_MS);
    },
    end() {
      clearInterval(reminder);
      clearTimeout(placeTimer);
    },
  });
}
