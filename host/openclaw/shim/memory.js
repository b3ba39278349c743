// Offers the tools that a manifest marks with memorySearch to OpenClaw's memory_search, which runs
// under its own policy and not theirs. So each is asked only for an agent that could call it itself.
import { offeredTo } from "./catalog.js";
import { isAllowedOutsideTurns } from "./policy.js";
import { textOf } from "./tools.js";
import { recordTurn, turns } from "./turns.js";

/** @import { Api } from "./index.js" */
/** @import { Module, Tool } from "./catalog.js" */
/** @import { Host } from "./host.js" */
/** @typedef {{agentId?: string, agentSessionKey?: string, sandboxed?: boolean}} Asker */
/** @typedef {{id: string, text: string, score: number, createdAt?: string, weak?: boolean}} Hit */

const CORPUS = "rockpool";
const SNIPPET_CHARS = 700;
const DEFAULT_LINES = 120;

/**
 * @param {Api} api
 * @param {Host} host
 * @param {Module[]} modules
 */
export function registerMemory(api, host, modules) {
  if (!modules.some((module) => module.tools?.some((tool) => tool.memorySearch))) return;

  /** @param {Asker} asker */
  function allowed({ agentId, agentSessionKey: sessionKey, sandboxed }) {
    const turn = turns.get(sessionKey);
    const context = { agentId, sessionKey, sandboxed, config: /** @type {any} */ (api.runtime.config.current()) };
    const tools = modules.flatMap((module) => offeredTo(api, module, agentId).tools);
    return tools.filter((tool) => tool.memorySearch && (turn ? turn.tools.has(tool.name.toLowerCase()) : isAllowedOutsideTurns(tool, context)));
  }

  // OpenClaw asks other plugins only when the call names a corpus, which a model seldom does.
  api.on(
    "before_tool_call",
    ({ toolName, params }, { agentId, sessionKey, runId }) => {
      // A turn with a short prompt, such as a scheduled job's, has not said what tools it has.
      if (runId && !turns.has(sessionKey)) recordTurn(sessionKey, []);
      const concernsUs = toolName === "memory_search" || String(params.path).startsWith(`${CORPUS}/`);
      if (params.corpus || !concernsUs || allowed({ agentId, agentSessionKey: sessionKey }).length === 0) return undefined;
      return { params: { ...params, corpus: toolName === "memory_search" ? "all" : "wiki" } };
    },
    { matcher: ["memory_search", "memory_get"] },
  );

  api.registerMemoryCorpusSupplement({
    async search({ query, maxResults: limit, ...asker }) {
      const ask = async (/** @type {Tool} */ { name }) => {
        const result = await host.call({ name, arguments: { query, limit }, _meta: { "rockpool/agent": asker.agentId } });
        if (result.isError) throw new Error(textOf(result));
        const { hits = [] } = /** @type {{hits?: Hit[]}} */ (result.structuredContent ?? {});
        return hits.filter((hit) => !hit.weak).map(({ id, text, score, createdAt }) => {
          const path = `${CORPUS}/${name}/${id}`;
          turns.get(asker.agentSessionKey)?.texts.set(path, text);
          const snippet = text.length > SNIPPET_CHARS ? `${text.slice(0, SNIPPET_CHARS).toWellFormed()}… [memory_get has the rest]` : text;
          return { corpus: CORPUS, path, id, score, snippet, updatedAt: createdAt };
        });
      };
      return (await Promise.all(allowed(asker).map(ask))).flat();
    },

    async get({ lookup: path, fromLine = 1, lineCount = DEFAULT_LINES, agentSessionKey }) {
      const lines = turns.get(agentSessionKey)?.texts.get(path)?.split("\n").slice(fromLine - 1, fromLine - 1 + lineCount);
      return lines ? { corpus: CORPUS, path, content: lines.join("\n"), fromLine, lineCount: lines.length } : null;
    },
  });
}
