import { messageOf } from "#host";
import { Request, Response } from "#web/messages";
import { send } from "#web/send";

/** What Node sends unless told otherwise. Some services refuse a request without them. */
const defaultHeaders = { accept: "*/*", "user-agent": "node" };

/** @param {ConstructorParameters<typeof Request>} args */
export async function fetch(...args) {
  const request = new Request(...args);
  const { method, signal } = request;
  const url = request.url.split("#")[0];
  const headers = Object.entries({ ...defaultHeaders, ...Object.fromEntries(request.headers) });
  const reply = await send({ method, url, headers, signal, body: await request.bytes() }).catch((cause) => {
    throw signal.aborted ? signal.reason : new TypeError(`fetch failed: ${messageOf(cause)}`, { cause });
  });
  const redirected = reply.url !== url;
  if (redirected && request.redirect === "error") throw new TypeError("fetch failed: unexpected redirect");
  const hasBody = method !== "HEAD" && reply.status !== 204 && reply.status !== 304;
  return Object.assign(new Response(hasBody ? reply.body : null, reply), { url: reply.url, redirected, type: "basic" });
}
