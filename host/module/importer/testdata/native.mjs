// Runs a plugin in Node, loaded as OpenClaw loads it, and answers tools/call on stdin as MCP does.
// Usage: node native.mjs NODE_MODULES ENTRY SETTINGS
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const [packages, entry, settings] = process.argv.slice(2);
const { createJiti } = createRequire(`${packages}/openclaw/`)("jiti");
const plugin = await createJiti(entry, { fsCache: false }).import(entry, { default: true });

const tools = new Map();
const ignore = () => {};
const api = { pluginConfig: JSON.parse(settings), logger: { info: ignore, warn: ignore, error: ignore, debug: ignore }, registerTool: (tool) => tools.set(tool.name, tool) };
plugin.register(new Proxy(api, { get: (known, name) => known[name] ?? ignore }));

for await (const line of createInterface(process.stdin)) {
  const { id, params } = JSON.parse(line);
  const result = await tools
    .get(params.name)
    .execute("call", params.arguments, new AbortController().signal)
    .catch((error) => ({ content: [{ type: "text", text: error.message }], isError: true }));
  console.log(JSON.stringify({ id, result }));
}
process.exit();
