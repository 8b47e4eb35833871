export const byId = (id) => document.getElementById(id);

/** A new element. Strings become text nodes, never markup. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function setText(target, text) {
  target.textContent = text;
  target.hidden = !text;
}

export function setPicture(image, blob) {
  URL.revokeObjectURL(image.src);
  image.src = URL.createObjectURL(blob);
}

/** Focus must never fall to the page's body, so what is about to go hands it to `heir`. */
export function handOverFocus(leaving, heir) {
  if (leaving.contains(document.activeElement)) heir.focus({ preventScroll: true });
}

export function hide(leaving, heir) {
  handOverFocus(leaving, heir);
  leaving.hidden = true;
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
