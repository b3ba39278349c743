// Keeps Rockpool from giving files to an agent that OpenClaw's policy keeps from files.
// OpenClaw offers a plugin's tools to all but those who are denied them, and has no way to ask
// what else a turn may use. host/openclaw/toolpolicy holds the same rule, for doctor and migrate.

/** @import { OpenClawPluginToolContext as Context } from "openclaw/plugin-sdk/plugin-entry" */
/** @import { Tool } from "./catalog.js" */
/** @typedef {Record<string, any>} Policy One of OpenClaw's objects with allow, alsoAllow and deny lists. */

const NO_FILE_PROFILES = new Set(["minimal", "messaging"]);

/**
 * Whether the turn lacks what the tool stands in for, and the owner has not allowed the tool by name.
 * @param {Tool} tool
 * @param {Context} context
 */
export function isWithheld({ name, like = [] }, context) {
  /** @type {Policy} */
  const config = context.runtimeConfig ?? context.config ?? {};
  const global = config.tools ?? {};
  const agent = agentEntry(config, context.agentId)?.tools ?? {};
  const denies = (/** @type {Policy} */ policy) => like.some((other) => matches(policy.deny, other));
  const names = (/** @type {Policy} */ policy) => {
    const entries = [...(policy.allow ?? []), ...(policy.alsoAllow ?? [])].filter((entry) => entry.trim() !== "*");
    return [name, "rockpool", "group:plugins"].some((wanted) => matches(entries, wanted));
  };

  const always = [global, agent].flatMap((tools) => [tools, forModel(tools, context), (context.sandboxed && tools.sandbox?.tools) || {}]);
  if (always.some(names)) return false;
  const fileless = NO_FILE_PROFILES.has(agent.profile ?? global.profile) && !matches(agent.alsoAllow ?? global.alsoAllow, name);
  const confined = agent.fs?.workspaceOnly ?? global.fs?.workspaceOnly;
  if (like.includes("group:fs") && (fileless || confined)) return true;
  return always.some(denies) || mayApply(config, agent, context).some((policy) => denies(policy) && !names(policy));
}

/**
 * Whether every policy that could apply allows a tool, for a call that is part of no turn, such as over /tools/invoke.
 * @param {Tool} tool
 * @param {Context} context
 */
export function isAllowedOutsideTurns(tool, context) {
  /** @type {Policy} */
  const config = context.config ?? {};
  const global = config.tools ?? {};
  const agent = agentEntry(config, context.agentId)?.tools ?? {};
  const has = (/** @type {string[] | undefined} */ list) => [tool.name, "rockpool", "group:plugins"].some((name) => matches(list, name));
  const adds = (/** @type {Policy} */ policy) => has(policy.allow) || has(policy.alsoAllow);
  const passes = (/** @type {Policy} */ policy) => !has(policy.deny) && (adds(policy) || (!policy.allow?.length && policy.profile !== "minimal"));

  const sandbox = { ...global.sandbox?.tools, ...agent.sandbox?.tools };
  if (context.sandboxed && !(adds(sandbox) && passes(sandbox))) return false;
  if (isWithheld(tool, context) || (tool.optional && !adds(global) && !adds(agent))) return false;
  const byModel = [global, agent].flatMap((tools) => Object.values(tools.byProvider ?? {}));
  const others = mayApply(config, agent, { ...context, messageChannel: context.sessionKey?.split(":")[2] });
  return [global, agent, { deny: config.gateway?.tools?.deny }, ...byModel, ...others].every(passes);
}

/**
 * @param {Policy} config
 * @param {string | undefined} id
 * @returns {Policy | undefined}
 */
function agentEntry(config, id) {
  return Object.entries(config.agents?.entries ?? {}).find(([key]) => key.toLowerCase() === id)?.[1];
}

/**
 * @param {Policy} tools
 * @param {Context} context
 * @returns {Policy}
 */
function forModel(tools, { activeModel }) {
  const under = (/** @type {string | undefined} */ wanted) =>
    Object.entries(tools.byProvider ?? {}).find(([key]) => key.toLowerCase() === wanted?.toLowerCase())?.[1];
  return under(activeModel?.modelRef) ?? under(activeModel?.provider) ?? {};
}

/**
 * The policies of subagents, senders and chat groups. Only OpenClaw knows which sender's or group's
 * is in force, so all count that could be.
 * @param {Policy} config
 * @param {Policy} agent
 * @param {Context} context
 * @returns {Policy[]}
 */
function mayApply(config, agent, { sessionKey = "", messageChannel = "", requesterSenderId }) {
  const policies = sessionKey.includes(":subagent:") ? [config.tools?.subagents?.tools ?? {}] : [];
  const addSenders = (/** @type {Policy} */ bySender = {}) => {
    const own = bySender[`channel:${messageChannel}:${requesterSenderId}`] ?? bySender[`id:${requesterSenderId}`] ?? bySender[String(requesterSenderId)];
    policies.push(...(own ? [own] : Object.entries(bySender).flatMap(([key, policy]) => (/^(\*|e164:|username:|name:)/.test(key) ? policy : []))));
  };
  const addGroups = (/** @type {Policy} */ node) => {
    if (typeof node !== "object" || node === null) return;
    if (node.tools) policies.push(node.tools);
    addSenders(node.toolsBySender);
    const { groups = {}, ...rest } = node;
    const inSession = Object.keys(groups).filter((id) => id === "*" || sessionKey.includes(id.toLowerCase()));
    [...inSession.map((id) => groups[id]), ...Object.values(rest)].forEach(addGroups);
  };
  addSenders({ ...config.tools?.toolsBySender, ...agent.toolsBySender });
  if (/:(group|channel):/.test(sessionKey)) addGroups(config.channels?.[messageChannel]);
  return policies;
}

/**
 * Whether a list has the name, in any letter case, or a pattern for it.
 * @param {string[] | undefined} list
 * @param {string} name
 */
function matches(list = [], name) {
  const patterns = list.map((entry) => entry.trim()).filter((entry) => /^[\w:*-]+$/.test(entry));
  return patterns.some((pattern) => new RegExp(`^${pattern.replaceAll("*", ".*")}$`, "i").test(name));
}
