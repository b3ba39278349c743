// Where the plugin is installed, and what the binary needs to know of this OpenClaw.
import { join } from "node:path";
import { secretNames } from "./catalog.js";

/** @import { Api } from "./index.js" */
/** @typedef {ReturnType<typeof setupOf>} Setup */
/** @typedef {{env: NodeJS.ProcessEnv, config: string}} Launch What the binary is started with. */

/** The config holds secrets, so it travels on this descriptor and not in the environment. */
const CONFIG_FD = 3;

/**
 * @param {Api} api
 * @param {boolean} [inTerminal] There OpenClaw may not have looked SecretRefs up, so the binary does.
 */
export function setupOf(api, inTerminal = false) {
  // import.meta.url points into a copy of the plugin that OpenClaw deletes while the host still runs.
  const root = api.rootDir ?? api.resolvePath(".");
  const openclawDir = api.runtime.state.resolveStateDir();
  const { settings, withheld } = inTerminal ? { settings: api.pluginConfig, withheld: {} } : guardSecrets(api);
  const env = {
    ...withheld,
    ROCKPOOL_CONFIG_FD: String(CONFIG_FD),
    ROCKPOOL_PLUGIN_DIR: root,
    ROCKPOOL_OPENCLAW: JSON.stringify(process.argv.slice(0, 2)),
    OPENCLAW_STATE_DIR: openclawDir,
  };
  /** @type {{current: unknown, launch: Launch} | undefined} */
  let last;

  // An agent can be added or moved without the plugin being loaded again.
  function launch() {
    /** @type {any} */
    const current = api.runtime.config.current();
    if (!last || last.current !== current) {
      const agents = Object.keys(current.agents?.entries ?? { main: {} });
      const workspaceDirs = Object.fromEntries(agents.map((id) => [id, api.runtime.agent.resolveAgentWorkspaceDir(current, id)]));
      const secretProviders = Object.fromEntries(Object.entries(current.secrets?.providers ?? {}).filter(([, { source }]) => source === "file"));
      last = { current, launch: { env, config: JSON.stringify({ ...settings, workspaceDirs, secretProviders }) } };
    }
    return last.launch;
  }
  return { root, builds: join(openclawDir, "rockpool", "builds"), launch };
}

/**
 * Finds the gateway's variables that hold a module's secret, to be unset for the host. A SecretRef
 * that the gateway could not or would not look up is spoilt, so that the host does not either.
 * @param {Api} api
 */
function guardSecrets(api) {
  const secrets = new Set();
  const settings = JSON.parse(JSON.stringify(api.pluginConfig ?? {}), (name, value) => {
    if (!secretNames.has(name)) return value;
    if (typeof value === "string") secrets.add(value.trim());
    return value?.source && value.id ? { ...value, source: "gateway" } : value;
  });
  const variables = Object.entries(process.env).filter(([, value]) => value && secrets.has(value.trim()));
  return { settings, withheld: Object.fromEntries(variables.map(([name]) => [name, undefined])) };
}

/**
 * @param {import("node:child_process").ChildProcess} child One that was started with a fourth pipe.
 * @param {string} config
 */
export function sendConfig(child, config) {
  const pipe = /** @type {import("node:net").Socket | undefined} */ (child.stdio?.[CONFIG_FD]);
  // A child that ends without reading is reported by its exit.
  pipe?.on("error", () => {}).end(config, () => pipe.destroy());
}
