// The client side of node:http. Requests and replies travel whole, through the host.
import EventEmitter from "#node/events";
import stream from "#node/stream";
import { send } from "#web/send";
import { statusTexts } from "#web/status";

/** @typedef {Record<string, any>} Options */

class ClientRequest extends stream.Writable {
  /** @type {Map<string, unknown>} */
  #headers = new Map();
  /** @type {Buffer[]} */
  #body = [];
  #aborter = new AbortController();
  #timeout = 0;

  /** @param {Options} options */
  constructor({ protocol, host = "localhost", hostname = host, port, path = "/", method = "GET", headers = {}, auth, timeout = 0, signal }) {
    super({ signal, autoDestroy: false });
    this.url = `${protocol}//${hostname}${port ? `:${port}` : ""}${path}`;
    this.method = method.toUpperCase();
    this.#timeout = timeout;
    if (auth) this.setHeader("authorization", `Basic ${Buffer.from(auth).toString("base64")}`);
    for (const [name, value] of Object.entries(headers)) this.setHeader(name, value);
  }

  /** @param {string} name @param {unknown} value */
  setHeader(name, value) {
    this.#headers.set(name.toLowerCase(), value);
    return this;
  }

  /** @param {string} name */
  getHeader(name) {
    return this.#headers.get(name.toLowerCase());
  }

  /** @param {number} ms @param {() => void} [listener] */
  setTimeout(ms, listener) {
    this.#timeout = ms;
    return listener ? this.once("timeout", listener) : this;
  }

  abort() {
    this.destroy();
  }

  /** @param {Buffer} chunk @param {string} _encoding @param {() => void} done */
  _write(chunk, _encoding, done) {
    this.#body.push(chunk);
    done();
  }

  /** @param {() => void} done */
  _final(done) {
    done();
    this.#exchange().catch((error) => this.destroy(error));
  }

  /** @param {Error | null} error @param {(error: Error | null) => void} done */
  _destroy(error, done) {
    this.#aborter.abort();
    done(error);
  }

  async #exchange() {
    const timer = this.#timeout > 0 ? setTimeout(() => this.emit("timeout"), this.#timeout) : undefined;
    /** @type {[string, string][]} */
    const headers = [...this.#headers].map(([name, value]) => [name, [value].flat().join(", ")]);
    const request = { method: this.method, url: this.url, headers, body: Buffer.concat(this.#body), signal: this.#aborter.signal };
    const reply = await send(request).finally(() => clearTimeout(timer));
    const cookies = reply.headers.filter(([name]) => name === "set-cookie").map(([, value]) => value);
    const response = Object.assign(new stream.PassThrough(), {
      statusCode: reply.status,
      statusMessage: reply.statusText,
      headers: { ...Object.fromEntries(new Headers(reply.headers)), ...(cookies.length > 0 && { "set-cookie": cookies }) },
      complete: true,
    });
    this.emit("response", response);
    response.end(Buffer.from(reply.body.buffer));
  }
}

/** @param {string | URL} address */
function optionsOf(address) {
  const { protocol, hostname, port, pathname, search } = new URL(address);
  return { protocol, hostname, port, path: pathname + search };
}

/** Connections are the host's business, so an agent has nothing to do. */
class Agent extends EventEmitter {
  destroy() {}
}

/** @param {"http:" | "https:"} protocol */
export function clientFor(protocol) {
  /** @param {any[]} args an address, options, and a listener for the response; each may be left out */
  function request(...args) {
    const listener = typeof args.at(-1) === "function" ? args.pop() : (/** @type {any} */ response) => response;
    const given = args.map((arg) => (typeof arg === "string" || arg instanceof URL ? optionsOf(arg) : arg));
    return new ClientRequest(Object.assign({ protocol }, ...given)).once("response", listener);
  }
  return { request, get: (/** @type {any[]} */ ...args) => request(...args).end(), Agent, globalAgent: new Agent(), STATUS_CODES: statusTexts };
}

export default clientFor("http:");
