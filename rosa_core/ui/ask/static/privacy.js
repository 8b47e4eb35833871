// Where photos go, as far as the user has been told. The server takes no photo that it would send anywhere else.

import { byId } from "./dom.js";
import { words } from "./wording.js";

const THIS_COMPUTER = ["localhost", "127.0.0.1", "[::1]"];

let space, host;

export const modelHost = () => host;

export function setUpPrivacy(setup) {
  ({ space, modelHost: host } = setup);
}

export function learnModelHost(now) {
  host = now;
  showPrivacy();
}

export function showPrivacy() {
  const here = host ? "privacy.received_here" : "privacy.this_computer";
  const first = space ? "privacy.space" : THIS_COMPUTER.includes(location.hostname) ? here : "privacy.server";
  const onwards = host ? [words("privacy.model_host", { host })] : [];
  byId("privacy").textContent = [words(first, { space, host: location.hostname }), ...onwards, words("privacy.not_kept")].join(" ");
}
