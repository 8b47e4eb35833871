// Settings that outlast the page, and the name of a live run's owner. They are all that ROSA stores in the browser.

const chosen = new Map();

// Storage throws where it is blocked, as it may be in an iframe. A choice then lasts until the page closes.
export function preference(name) {
  try {
    return chosen.get(name) ?? localStorage.getItem(`rosa.${name}`);
  } catch {
    return null;
  }
}

export function prefer(name, value) {
  chosen.set(name, value);
  try {
    localStorage.setItem(`rosa.${name}`, value);
  } catch {}
}
