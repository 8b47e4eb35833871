// The page's language and its sentences.

import { preference } from "./preferences.js";

let catalogues, serverLanguage, onLoaded;

export const wordingLoaded = new Promise((resolve) => (onLoaded = resolve));

export function loadWording(setup) {
  catalogues = setup.wording;
  serverLanguage = setup.language;
  onLoaded();
}

export function language() {
  const wanted = [preference("language"), ...navigator.languages.map((tag) => tag.split("-")[0])];
  return wanted.find((code) => Object.hasOwn(catalogues, code)) ?? serverLanguage;
}

export function words(key, values = {}) {
  const [section, name] = key.split(".");
  return catalogues[language()][section][name].replace(/\{(\w+)\}/g, (_, field) => values[field]);
}

/** A span that `translate` fills in. */
export function translatable(key) {
  const span = document.createElement("span");
  span.dataset.say = key;
  return span;
}

export function translate(root) {
  for (const element of root.querySelectorAll("[data-say]")) element.textContent = words(element.dataset.say);
}

/** An error whose message is a sentence for the user. */
export class Failure extends Error {
  constructor(key, sentence = words(key), details = {}) {
    super(sentence);
    this.key = key;
    this.details = details;
  }
}
