// Tools: forwards each call, and gives the result the shape that OpenClaw judges and shows.
import { asSent, unchecked } from "./arguments.js";
import { isWithheld } from "./policy.js";

/** @import { Api } from "./index.js" */
/** @import { OfferedTool } from "./catalog.js" */
/** @import { Result } from "./connection.js" */
/** @import { Host } from "./host.js" */

// How OpenClaw's ids begin for calls made through Tool Search or Code Mode.
const CATALOG_CALL = "tool_search_code:";

// At the top of `details`, OpenClaw acts on these: it grades the call by the first row, and fetches
// media, sends replies or tracks tasks by the rest.
const RESERVED = new Set([
  "status", "ok", "success", "error", "timedOut", "exitCode",
  "media", "mediaUrl", "mediaUrls", "sourceReply", "sourceReplySink", "messageDelivery", "deliveryStatus",
  "async", "approvalId", "mcpServer", "mcpTool", "middlewareError",
]);

/**
 * @param {Api} api
 * @param {Host} host
 * @param {OfferedTool[]} tools
 */
export function registerTools(api, host, tools) {
  for (const tool of tools) {
    const { name, title, description, inputSchema, optional, shownTo } = tool;
    const passing = unchecked(inputSchema);
    /** @param {import("openclaw/plugin-sdk/plugin-entry").OpenClawPluginToolContext} context */
    const factory = (context) => {
      const { agentId } = context;
      if (!shownTo(agentId) || isWithheld(tool, context)) return null;
      return {
        name,
        label: title ?? name,
        description,
        ...passing,
        /** @type {(id: string, args: unknown, signal?: AbortSignal) => Promise<any>} */
        execute: async (id, args, signal) => {
          const result = await host.call({ name, arguments: asSent(args), _meta: { "rockpool/agent": agentId } }, signal);
          return id.startsWith(CATALOG_CALL) ? textAlone(result) : withDetails(result);
        },
      };
    };
    api.registerTool(factory, { name, optional });
  }
}

/** @param {Result} result */
export function textOf({ content }) {
  return content.map((block) => block.text).join("\n");
}

/**
 * Tool Search shows the model `details` beside the text, which would say everything twice. Code Mode
 * shows `details` in place of the text, if there are any. So there are none, and a failure, which
 * OpenClaw would read from them, is thrown.
 * @param {Result} result
 */
function textAlone(result) {
  if (result.isError) throw new Error(textOf(result));
  return { content: result.content };
}

/**
 * Here a model gets only the text, and a program gets the data too. A thrown error would lose its
 * message over /tools/invoke, and `isError` alone counts as success.
 * @param {Result} result
 */
function withDetails({ content, structuredContent: data = {}, isError }) {
  if (isError) return { content, isError, details: { status: "error" } };
  return { content, details: Object.keys(data).some((key) => RESERVED.has(key)) ? { data } : data };
}
