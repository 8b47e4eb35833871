// Sends a form of the Evaluation tab to Python, which answers with the form anew.

import { prefer, preference } from "../page/preferences.js";

const PROGRESS_MS = 1000;

export function connect(element, trigger, watch) {
  const form = element.querySelector("form");
  const unfolded = new Set();
  let used = null;
  const send = (control, event = "input") => {
    if (control === "start" && !preference("owner")) prefer("owner", crypto.getRandomValues(new Uint32Array(4)).join("-"));
    trigger(event, { ...Object.fromEntries(new FormData(form)), control, owner: preference("owner") });
  };

  const use = (control) => send((used = control).dataset.control);
  form.onsubmit = (event) => event.preventDefault();
  form.onclick = ({ target }) => {
    if (target.matches("button")) use(target);
    if (target.matches("summary")) unfolded[target.parentNode.open ? "delete" : "add"](target.parentNode);
  };
  form.onkeydown = ({ key, target }) => void (key === "Enter" && target.type === "number" && use(target));
  form.onchange = ({ target }) => target.matches("[type=radio][data-control]") && use(target);

  watch("value", () => {
    form.reset(); // to the values that Python has just given it
    unfolded.forEach((details) => (details.open = true));
    if (used && !used.isConnected && document.activeElement === document.body) form.querySelector("h2").focus();
  });

  // Runs, subsets and photos may have come or gone while the visitor was on the other tab.
  let isShown = false;
  new ResizeObserver(() => {
    if (!isShown && form.offsetWidth) send("");
    isShown = form.offsetWidth > 0;
  }).observe(form);

  if (!form.dataset.progress) return;
  setInterval(() => navigator.onLine && document.querySelector(form.dataset.progress) && send("progress", "select"), PROGRESS_MS);
}
