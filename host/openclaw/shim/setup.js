// Where the plugin is installed, and what the binary needs to know of this OpenClaw.
import { join } from "node:path";

/** @typedef {ReturnType<typeof setupOf>} Setup */

/** @param {import("./index.js").Api} api */
export function setupOf(api) {
  // import.meta.url points into a copy of the plugin that OpenClaw deletes while the host still runs.
  const root = api.rootDir ?? api.resolvePath(".");
  const openclawDir = api.runtime.state.resolveStateDir();
  const fixed = { ROCKPOOL_PLUGIN_DIR: root, ROCKPOOL_OPENCLAW: JSON.stringify(process.argv.slice(0, 2)), OPENCLAW_STATE_DIR: openclawDir };
  /** @type {{config: unknown, json: string} | undefined} */
  let last;

  // An agent can be added or moved without the plugin being loaded again.
  function env() {
    /** @type {any} */
    const config = api.runtime.config.current();
    if (!last || last.config !== config) {
      const agents = Object.keys(config.agents?.entries ?? { main: {} });
      const workspaceDirs = Object.fromEntries(agents.map((id) => [id, api.runtime.agent.resolveAgentWorkspaceDir(config, id)]));
      last = { config, json: JSON.stringify({ ...api.pluginConfig, workspaceDirs }) };
    }
    return { ...fixed, ROCKPOOL_CONFIG_JSON: last.json };
  }
  return { root, builds: join(openclawDir, "rockpool", "builds"), env };
}
