// Sends a form of the Evaluation tab to Python, which answers with the parts of its panel that have changed.
// Gradio's own client is not used, since it reloads the whole page after a lost connection.

import { prefer, preference } from "../page/preferences.js";
import { queued, randomName } from "../page/server.js";
import { wordingLoaded } from "../page/wording.js";

const AGAIN_MS = 1000;

export async function connect(element, props) {
  await wordingLoaded;
  const form = element.querySelector("form");
  const unfolded = new Set();
  let parts, used, latest, timer;

  /** Only the newest request's reply is shown. One that the page repeats by itself waits for the visitor's. */
  async function send(control, isRepeat = false) {
    if (isRepeat && latest) return repeat(control);
    const fields = { ...Object.fromEntries(new FormData(form)), control: parts ? control : "", owner: preference("owner") };
    latest = fields;
    try {
      const reply = await queued(props.endpoint, [fields], { signal: new AbortController().signal, onPlace() {} });
      if (fields === latest) show(reply.parts);
      if (reply.again) repeat(reply.again);
    } catch (failure) {
      show(null, failure.message);
      if (isRepeat) repeat(control);
    }
    if (fields === latest) latest = null;
  }

  function repeat(control) {
    clearTimeout(timer);
    timer = setTimeout(send, AGAIN_MS, control, true);
  }

  function show(changed, failure = "") {
    props.failure = failure;
    if (changed) props.value = Object.values((parts = { ...parts, ...changed })).join("");
    // Gradio has patched the panel by then, which folds its details and leaves its fields as the user had them.
    requestAnimationFrame(() => {
      unfolded.forEach((details) => (details.open = true));
      if (changed?.form) form.reset();
      if (used && !used.isConnected && document.activeElement === document.body) form.querySelector("h2").focus();
    });
  }

  function use(control) {
    used = control;
    if (control.dataset.control === "start" && !preference("owner")) prefer("owner", randomName());
    send(control.dataset.control);
  }

  form.onsubmit = (event) => event.preventDefault();
  form.onkeydown = ({ key, target }) => void (key === "Enter" && target.type === "number" && use(target));
  form.onchange = ({ target }) => target.matches("[type=radio][data-control]") && use(target);
  element.onclick = ({ target }) => {
    if (target.matches("button")) use(target);
    if (target.matches("summary")) unfolded[target.parentNode.open ? "delete" : "add"](target.parentNode);
  };

  // Runs, subsets and photos may have come or gone while the visitor was on the other tab.
  let isShown = false;
  new ResizeObserver(() => {
    if (!isShown && form.offsetWidth) send("");
    isShown = form.offsetWidth > 0;
  }).observe(form);
}
