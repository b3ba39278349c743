// Where the plugin is installed, and what the binary needs to know of this OpenClaw.
import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** @typedef {ReturnType<typeof setupOf>} Setup */

/** @param {import("./index.js").Api} api */
export function setupOf(api) {
  // import.meta.url points into a copy of the plugin that OpenClaw deletes while the host still runs.
  const root = api.rootDir ?? api.resolvePath(".");
  const openclawDir = api.runtime.state.resolveStateDir();
  const config = api.pluginConfig ?? {};
  const stateDir = String(config.stateDir || join(openclawDir, "rockpool"))
    .replace(/^~(?=\/|$)/, () => homedir())
    .replace(/^\{openclaw\}(?=\/|$)/, () => openclawDir);
  return {
    root,
    stateDir: resolve(stateDir),
    env: { ROCKPOOL_CONFIG_JSON: JSON.stringify(config), ROCKPOOL_PLUGIN_DIR: root, OPENCLAW_STATE_DIR: openclawDir },
  };
}
