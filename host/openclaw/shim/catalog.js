// What the modules offer under the owner's settings. The host enforces the same rules on each call.
import { readFileSync } from "node:fs";

/**
 * A manifest value: written out, or "$name" for one of the module's settings.
 * @template T
 * @typedef {T | `$${string}`} Value
 */

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} [title]
 * @property {string} description
 * @property {import("./arguments.js").Schema} inputSchema
 * @property {boolean} [optional]
 * @property {string[]} [like] What an agent must not be denied, unless it is allowed this tool by name.
 * @property {Value<boolean>} [when]
 * @property {Value<string[]>} [agents]
 */

/** @typedef {{name: string, description: string, open?: Value<string[]>}} Command */
/** @typedef {{name: string, replaces?: string, defaults: Record<string, unknown>, tools?: Tool[], commands?: Command[]}} Module */
/** @typedef {Tool & {shownTo: (agent: string | undefined) => boolean}} OfferedTool */
/** @typedef {Command & {isOpen: boolean}} OfferedCommand */

/** @type {Module[]} */
const installed = JSON.parse(readFileSync(new URL("catalog.json", import.meta.url), "utf8"));

/** @param {import("./index.js").Api} api */
export function offered(api) {
  /** @type {Record<string, any>} */
  const config = api.pluginConfig ?? {};
  /** @type {OfferedTool[]} */
  const tools = [];
  /** @type {OfferedCommand[]} */
  const commands = [];
  const modules = installed.filter((module) => config[module.name]?.enabled !== false && !awaitsMigration(api, module));
  for (const module of modules) {
    const settings = { ...module.defaults, ...config[module.name] };
    const resolve = (/** @type {unknown} */ value) => (typeof value === "string" ? settings[value.slice(1)] : value);
    for (const tool of module.tools ?? []) {
      if (resolve(tool.when ?? true) !== true) continue;
      const agents = resolve(tool.agents);
      tools.push({ ...tool, shownTo: (agent) => tool.agents === undefined || lists(agents, agent) });
    }
    for (const command of module.commands ?? []) {
      commands.push({ ...command, isOpen: lists(resolve(command.open), command.name) });
    }
  }
  return { modules, tools, commands };
}

/**
 * Until `migrate` has moved the replaced plugin's settings, the module would work on other folders than it does.
 * @param {import("./index.js").Api} api
 * @param {Module} module
 */
function awaitsMigration(api, { name, replaces = "" }) {
  const old = api.config.plugins?.entries?.[replaces];
  const waits = old?.enabled !== false && Object.keys(old?.config ?? {}).length > 0;
  if (waits && api.registrationMode === "full") api.logger.warn(`Rockpool's ${name} is off beside the plugin ${replaces}; run \`openclaw rockpool migrate\`.`);
  return waits;
}

/**
 * @param {unknown} list
 * @param {string | undefined} name
 */
function lists(list, name) {
  return Array.isArray(list) && list.includes(name);
}
