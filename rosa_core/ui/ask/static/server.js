// Requests to the server. Each gives its result or throws a Failure.

import { Failure, language } from "./wording.js";

const PATIENCE_MS = 180_000;
const PROBE_AFTER_MS = 5000;
const PROBE_PATIENCE_MS = 18_000;
const MISSED_HEARTBEATS_MS = 50_000; // the queue sends one every 15 s

export const randomName = () => crypto.getRandomValues(new Uint32Array(4)).join("");
export const address = (path) => new URL(path, document.baseURI);

/** Post `body`, and read the reply as "json" or "blob". */
export function post(path, body, { query = {}, ...options } = {}) {
  return request(`${path}?${new URLSearchParams({ language: language(), ...query })}`, { method: "POST", body, ...options });
}

export const download = (path) => request(path, { as: "blob" });

async function request(path, { as = "json", patience = PATIENCE_MS, signal, ...options }) {
  const attempt = new AbortController();
  const abort = () => attempt.abort();
  const stopWatching = watchServer(abort);
  const timer = setTimeout(abort, patience);
  let response, refusal;
  signal?.addEventListener("abort", abort);
  try {
    signal?.throwIfAborted();
    response = await fetch(address(path), { ...options, signal: attempt.signal });
    if (response.ok) return await response[as]();
    refusal = await response.json().catch(() => ({}));
  } catch {
    throw new Failure("status.offline");
  } finally {
    signal?.removeEventListener("abort", abort);
    clearTimeout(timer);
    stopWatching();
  }
  if (refusal.key) throw new Failure(refusal.key, refusal.error, refusal);
  const byStatus = { 401: "status.signed_out", 413: "server.too_large", 429: "server.busy", 503: "server.busy" };
  throw new Failure(byStatus[response.status] ?? "server.failed");
}

/** A slow upload or a long reading may take minutes. A server that cannot answer a trifle meanwhile is frozen. */
function watchServer(onFrozen) {
  const watching = new AbortController();
  let timer;
  const probe = async () => {
    timer = setTimeout(onFrozen, PROBE_PATIENCE_MS);
    await fetch(address("gradio_api/app_id"), { cache: "no-store", signal: watching.signal }).catch(() => {});
    clearTimeout(timer);
    if (!watching.signal.aborted) timer = setTimeout(probe, PROBE_AFTER_MS);
  };
  timer = setTimeout(probe, PROBE_AFTER_MS);
  return () => [watching.abort(), clearTimeout(timer)];
}

export function remove(path) {
  fetch(address(path), { method: "DELETE", keepalive: true }).catch(() => {});
}

/** Call an endpoint through Gradio's queue. `onPlace` gets the place in line, and 0 once the work starts. */
export async function queued(name, data, { signal, onPlace }) {
  // A session for each call: closing its stream takes that call, and no other, out of the line.
  const session = randomName();
  const endpoint = window.gradio_config.dependencies.find((each) => each.api_name === name);
  const headers = { "Content-Type": "application/json", ...(await zeroGpuHeaders()) };
  await post("gradio_api/queue/join", JSON.stringify({ data, fn_index: endpoint.id, session_hash: session }), { headers });
  signal.throwIfAborted();

  const stream = new EventSource(address(`gradio_api/queue/data?session_hash=${session}`));
  let watchdog, stopWatching;
  try {
    return await new Promise((resolve, reject) => {
      const lost = () => reject(new Failure("status.offline"));
      watchdog = setTimeout(lost, MISSED_HEARTBEATS_MS);
      stopWatching = watchServer(lost);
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
    stopWatching();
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
