// Two floors under the time of a call through a gateway: a tool that does nothing, and one that
// only sends a line to another process and waits for it to come back.
import { spawn } from "node:child_process";
import { once } from "node:events";

/** @type {import("node:child_process").ChildProcessWithoutNullStreams | undefined} */
let cat;

async function echo() {
  cat ??= spawn("cat");
  cat.stdin.write("\n");
  await once(cat.stdout, "data");
}

export default {
  id: "baseline",
  /** @param {import("openclaw/plugin-sdk/plugin-entry").OpenClawPluginApi} api */
  register(api) {
    for (const [name, work] of Object.entries({ do_nothing() {}, echo })) {
      api.registerTool({
        name,
        label: name,
        description: "Does nothing of use.",
        parameters: { type: "object", properties: {} },
        execute: async () => {
          await work();
          return { content: [{ type: "text", text: "Done." }], details: {} };
        },
      });
    }
  },
};
