// What is known of each agent turn in progress, for all copies of the shim in one process.

/** @typedef {{tools: Set<string>, texts: Map<string, string>}} Turn The tools that OpenClaw gave it, and its memory_search hits by path. */

/** @type {Map<string | undefined, Turn>} By session key. */
export const turns = (/** @type {Record<symbol, any>} */ (globalThis)[Symbol.for("rockpool.turns.1")] ??= new Map());

/**
 * Notes the tools of a turn, which OpenClaw tells a prompt supplement after every layer of its policy.
 * @param {string | undefined} sessionKey
 * @param {Iterable<string>} tools In lower case.
 */
export function recordTurn(sessionKey, tools) {
  if (sessionKey) turns.set(sessionKey, { tools: new Set(tools), texts: turns.get(sessionKey)?.texts ?? new Map() });
}

/** @param {import("./index.js").Api} api */
export function registerTurns(api) {
  api.agent.events.registerAgentEventSubscription({
    id: "turns",
    streams: ["lifecycle"],
    handle({ sessionKey, data }) {
      if (data.phase === "end" || data.phase === "error") turns.delete(sessionKey);
    },
  });
}
