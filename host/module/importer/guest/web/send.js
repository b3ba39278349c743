// One request through the host's http grant, for fetch and node:http.
import { callHost, placeholder, remarks, secretNames } from "#host";
import { inFlight } from "#loop";

/** @typedef {{method: string, url: string, headers: [string, string][], body: Uint8Array, signal?: AbortSignal}} Outgoing */
/** @typedef {{status: number, statusText: string, url: string, headers: [string, string][], body: Uint8Array}} Incoming */

/** The host's limit. Further requests wait in `waiting`. */
const mostInFlight = 32;
/** @type {(() => void)[]} */
const waiting = [];

/** Headers about the connection, which is the host's. */
const connectionHeaders = new Set(["host", "connection", "keep-alive", "content-length", "transfer-encoding", "accept-encoding", "expect"]);

/**
 * @param {Outgoing} request
 * @returns {Promise<Incoming>}
 */
export async function send(request) {
  const { signal } = request;
  // oxlint-disable-next-line no-await-in-loop -- another request may take the free place first
  while (inFlight.size >= mostInFlight) await new Promise((resolve) => waiting.push(() => resolve(undefined)));
  try {
    signal?.throwIfAborted();
    const reply = await exchange(request);
    if (reply.status === 401 || reply.status === 403 || rockpool.decode(request.body).includes(placeholder)) remarkOnHiddenSecret(request);
    const headers = reply.headers.map((/** @type {{name: string, value: string}} */ header) => [header.name.toLowerCase(), header.value]);
    return { ...reply, headers, statusText: require("#web/status").statusTexts[reply.status] ?? "", body: Uint8Array.fromBase64(reply.body ?? "") };
  } catch (/** @type {any} */ error) {
    if (error?.fault === "denied") remarkOnRefusal(request, error.message);
    throw error;
  } finally {
    waiting.shift()?.();
  }
}

/**
 * @param {Outgoing} request
 * @returns {Promise<any>} the host's reply
 */
function exchange({ method, url, headers, body, signal }) {
  const id = callHost("http-start", {
    method,
    url,
    headers: headers.filter(([name]) => !connectionHeaders.has(name)).map(([name, value]) => ({ name, value })),
    body: body.toBase64(),
  });
  return new Promise((resolve, reject) => {
    const abort = () => end(true);
    /** @param {boolean} abandoned */
    function end(abandoned) {
      inFlight.delete(id);
      signal?.removeEventListener("abort", abort);
      try {
        if (!abandoned) return resolve(callHost("http-receive", id));
        callHost("http-cancel", id);
        reject(signal?.aborted ? signal.reason : new Error("the call ended before this request did"));
      } catch (error) {
        reject(error);
      }
    }
    inFlight.set(id, end);
    signal?.addEventListener("abort", abort);
  });
}

/**
 * @param {Outgoing} request
 * @param {string} reason
 */
function remarkOnRefusal({ url }, reason) {
  const { origin } = new URL(url);
  const flag = /"local"/.test(reason) ? "--local" : /secret .* not for/.test(reason) ? `--secret SETTING=${origin}` : `--origin ${origin}`;
  const remedy = /limit|header/.test(reason) ? "" : ` To allow it, the owner can run \`rockpool module import\` again with ${flag}, and add the new module.`;
  remarks.add(`Rockpool refused a request to ${origin}: ${reason}.${remedy}`);
}

/** @param {Outgoing} request */
function remarkOnHiddenSecret({ url, headers }) {
  const basic = /^Basic (\S+)$/i.exec(headers.find(([name]) => name === "authorization")?.[1] ?? "");
  const visible = [url, ...headers.flat(), basic ? Buffer.from(basic[1], "base64").toString() : ""];
  if (secretNames().length === 0 || visible.some((text) => text.includes(placeholder))) return;
  remarks.add(
    `Rockpool put no secret (${secretNames().join(", ")}) into that request. The plugin holds only a placeholder, which works in a header or the query. ` +
      "If the plugin encodes it, signs with it or sends it in a body, the owner must import the plugin without --secret for that setting.",
  );
}
