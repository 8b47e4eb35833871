// Mending what Gradio draws around the page: its language, its tabs and its manifest.

import { byId } from "./dom.js";
import { address } from "./server.js";
import { language, words } from "./wording.js";

const TAB_NAMES = { "ask-tab": "page.ask_tab", evaluation: "page.evaluation_tab" };

export function setUpFrame() {
  // Gradio's address for it ignores a root path, and the browser would send no sign-in cookie.
  const manifest = document.querySelector("link[rel=manifest]");
  Object.assign(manifest, { crossOrigin: "use-credentials", href: address("manifest.json") });
  // Gradio sets `lang` from the browser, whatever the text is in.
  new MutationObserver(setLanguage).observe(document.documentElement, { attributeFilter: ["lang"] });
}

export function translateFrame() {
  setLanguage();
  for (const [id, key] of Object.entries(TAB_NAMES)) byId(`${id}-button`).replaceChildren(words(key));
  // The Evaluation tab is in English. It is drawn only when opened, so the element around both tabs says so.
  byId("ask-tab").parentElement.lang = "en";
  byId("ask").lang = byId("ask-tab-button").parentElement.lang = language();
}

function setLanguage() {
  if (document.documentElement.lang !== language()) document.documentElement.lang = language();
}
