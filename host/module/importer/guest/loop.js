// The event loop: timers, and requests in flight. It turns only during a call.
import { callHost, messageOf } from "#host";

/** @type {Map<number, Timeout>} */
const timers = new Map();
let lastTimer = 0;

/** What to do when each request in flight ends, by the host's id for it. @type {Map<number, (abandoned: boolean) => void>} */
export const inFlight = new Map();

class Timeout {
  id = ++lastTimer;
  due = 0;

  /**
   * @param {() => void} run
   * @param {number} delay
   * @param {boolean} repeats
   */
  constructor(run, delay, repeats) {
    this.run = run;
    this.delay = delay;
    this.repeats = repeats;
    this.refresh();
  }

  refresh() {
    this.due = performance.now() + this.delay;
    timers.set(this.id, this);
    return this;
  }

  ref() {
    return this;
  }

  unref() {
    return this;
  }

  [Symbol.toPrimitive]() {
    return this.id;
  }
}

/** @typedef {(...args: any[]) => void} Callback */

/** As in Node, a delay that is out of range is 1 ms. @param {number} ms */
const delayOf = (ms) => (ms >= 1 && ms < 2 ** 31 ? Math.trunc(ms) : 1);

/** @param {Timeout | number | undefined} timer */
const clear = (timer) => void timers.delete(Number(timer));

export const timerFunctions = {
  /** @type {(callback: Callback, ms?: number, ...args: unknown[]) => Timeout} */
  setTimeout: (callback, ms = 0, ...args) => new Timeout(() => callback(...args), delayOf(ms), false),
  /** @type {(callback: Callback, ms?: number, ...args: unknown[]) => Timeout} */
  setInterval: (callback, ms = 0, ...args) => new Timeout(() => callback(...args), delayOf(ms), true),
  /** @type {(callback: Callback, ...args: unknown[]) => Timeout} */
  setImmediate: (callback, ...args) => new Timeout(() => callback(...args), 0, false),
  clearTimeout: clear,
  clearInterval: clear,
  clearImmediate: clear,
};

/**
 * Turns the loop until `done` holds, or nothing is left that could make it hold.
 * @param {() => boolean} done
 */
export function runUntil(done) {
  for (rockpool.runJobs(); !done() && timers.size + inFlight.size > 0; rockpool.runJobs()) {
    try {
      turn();
    } catch (error) {
      rockpool.log(`a timer threw: ${messageOf(error)}\n`);
    }
  }
}

function turn() {
  let next;
  for (const timer of timers.values()) if (!next || timer.due < next.due) next = timer;
  const wait = Math.min(Math.ceil((next?.due ?? Infinity) - performance.now()), 60_000);
  if (next && wait <= 0) {
    if (next.repeats) next.refresh();
    else clear(next);
    next.run();
  } else if (inFlight.size > 0) {
    awaitRequest(wait);
  } else {
    rockpool.sleep(wait);
  }
}

/** @param {number} ms */
function awaitRequest(ms) {
  try {
    inFlight.get(callHost("http-wait", { requests: [...inFlight.keys()], timeout_ms: ms }))?.(false);
  } catch (/** @type {any} */ error) {
    if (error.fault !== "timeout") abandonRequests();
  }
}

function abandonRequests() {
  for (const end of inFlight.values()) end(true);
}

/** Gives requests that the plugin did not wait for a second to end, because the host drops them with the call. */
export function finishRequests() {
  if (inFlight.size === 0) return;
  const limit = timerFunctions.setTimeout(() => {}, 1000);
  runUntil(() => inFlight.size === 0 || !timers.has(limit.id));
  clear(limit);
  abandonRequests();
}
