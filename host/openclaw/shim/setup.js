// Where the plugin is installed, and what the binary needs to know of this OpenClaw.
import { join } from "node:path";

/** @typedef {ReturnType<typeof setupOf>} Setup */

/** @param {import("./index.js").Api} api */
export function setupOf(api) {
  // import.meta.url points into a copy of the plugin that OpenClaw deletes while the host still runs.
  const root = api.rootDir ?? api.resolvePath(".");
  const openclawDir = api.runtime.state.resolveStateDir();
  const env = {
    ROCKPOOL_CONFIG_JSON: JSON.stringify(api.pluginConfig ?? {}),
    ROCKPOOL_PLUGIN_DIR: root,
    ROCKPOOL_OPENCLAW: JSON.stringify(process.argv.slice(0, 2)),
    OPENCLAW_STATE_DIR: openclawDir,
  };
  return { root, builds: join(openclawDir, "rockpool", "builds"), env };
}
