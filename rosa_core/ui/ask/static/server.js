// Requests to the server. Each gives its result or throws a Failure.

import { Failure, language } from "./wording.js";

const PATIENCE_MS = 180_000;
const MISSED_HEARTBEATS_MS = 50_000; // the queue sends one every 15 s

export const address = (path) => new URL(path, document.baseURI);

/** Post `body`, and read the reply as "json" or "blob". */
export async function post(path, body, { as = "json", query = {}, patience = PATIENCE_MS, headers } = {}) {
  const url = address(`${path}?${new URLSearchParams({ language: language(), ...query })}`);
  let response;
  try {
    response = await fetch(url, { method: "POST", body, headers, signal: AbortSignal.timeout(patience) });
    if (response.ok) return await response[as]();
  } catch {
    throw new Failure("status.offline");
  }
  const { key, error } = await response.json().catch(() => ({}));
  if (key) throw new Failure(key, error);
  const byStatus = { 401: "status.signed_out", 413: "server.too_large", 429: "server.busy", 503: "server.busy" };
  throw new Failure(byStatus[response.status] ?? "server.failed");
}

export function remove(path) {
  fetch(address(path), { method: "DELETE", keepalive: true }).catch(() => {});
}

/** Call an endpoint through Gradio's queue. `onPlace` gets the place in line, and 0 once the work starts. */
export async function queued(name, data, { signal, onPlace }) {
  // A session for each call: closing its stream takes that call, and no other, out of the line.
  const session = crypto.getRandomValues(new Uint32Array(4)).join("");
  const endpoint = window.gradio_config.dependencies.find((each) => each.api_name === name);
  const headers = { "Content-Type": "application/json", ...(await zeroGpuHeaders()) };
  await post("gradio_api/queue/join", JSON.stringify({ data, fn_index: endpoint.id, session_hash: session }), { headers });
  signal.throwIfAborted();

  const stream = new EventSource(address(`gradio_api/queue/data?session_hash=${session}`));
  let watchdog;
  try {
    return await new Promise((resolve, reject) => {
      const lost = () => reject(new Failure("status.offline"));
      watchdog = setTimeout(lost, MISSED_HEARTBEATS_MS);
      signal.addEventListener("abort", () => reject(signal.reason));
      stream.onerror = lost;
      stream.onmessage = (event) => {
        clearTimeout(watchdog);
        watchdog = setTimeout(lost, MISSED_HEARTBEATS_MS);
        const { msg, rank, success, output } = JSON.parse(event.data);
        if (msg === "estimation") onPlace(rank + 1);
        else if (msg === "process_starts") onPlace(0);
        else if (msg === "unexpected_error") lost();
        else if (msg === "process_completed" && success) resolve(output.data[0]);
        else if (msg === "process_completed") reject(output.error ? new Failure(output.title, output.error) : new Failure("server.failed"));
      };
    });
  } finally {
    clearTimeout(watchdog);
    stream.close();
  }
}

/** On huggingface.co the outer page vouches for a signed-in visitor's GPU quota. Gradio's own client asks likewise. */
function zeroGpuHeaders() {
  if (!window.supports_zerogpu_headers) return {};
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = (event) => resolve(event.data);
    setTimeout(resolve, 2000, {});
    window.parent.postMessage("zerogpu-headers", "https://huggingface.co", [port2]);
  });
}
