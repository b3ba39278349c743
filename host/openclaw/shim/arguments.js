// Gets a call's arguments to the host as the model sent them. The host mends and checks them, but
// OpenClaw checks first: it refuses `limit: null`, and turns `content: null` into "". So whatever
// is not plainly of its declared type is set aside during that check, and put back after it.
import { randomUUID } from "node:crypto";

/** @typedef {{type?: string, properties?: Record<string, Schema>, required?: string[], [keyword: string]: unknown}} Schema */

// No caller can know this key, so none can hide an argument under it from another plugin's hook.
const ASIDE = randomUUID();

/**
 * The parts of an OpenClaw tool that do this. It checks before its hooks in a direct call, and
 * after them under Tool Search. The hooks see the arguments as they were sent.
 * @param {Schema} schema
 */
export function unchecked(schema) {
  const setAside = (/** @type {any} */ args) => withStandIns(schema, args);
  return {
    parameters: { ...withRoomForStandIns(schema), additionalProperties: true },
    prepareArguments: setAside,
    prepareBeforeToolCallParams: asSent,
    finalizeBeforeToolCallParams: setAside,
  };
}

/** @param {any} args */
export function asSent(args) {
  if (!args?.[ASIDE]) return args;
  const { [ASIDE]: aside, ...plain } = args;
  return { ...plain, ...aside };
}

/**
 * @param {Schema} schema
 * @param {any} args
 */
function withStandIns({ properties = {}, required = [] }, args) {
  const loose = Object.entries(args ?? {}).filter(([name, value]) => name !== ASIDE && !isPlain(properties[name], value));
  if (loose.length === 0 || typeof args !== "object") return args;
  const checked = { ...args, [ASIDE]: { ...Object.fromEntries(loose), ...args[ASIDE] } };
  for (const [name, value] of loose) {
    if (required.includes(name)) checked[name] = standIn(properties[name], value);
    else delete checked[name];
  }
  return checked;
}

/**
 * @param {Schema | undefined} schema
 * @param {unknown} value
 */
function isPlain({ type } = {}, value) {
  if (value === 0 || value === "") return false;
  return type === "integer" ? Number.isInteger(value) : typeof value === type && type !== "object";
}

/**
 * What a required parameter holds during the check.
 * @param {Schema | undefined} schema
 * @param {any} sent
 * @returns {unknown}
 */
function standIn({ type, properties = {}, required = [] } = {}, sent) {
  if (type === "array") return [];
  if (type === "boolean") return false;
  if (type === "integer" || type === "number") return Number(sent);
  if (type === "object") return Object.fromEntries(required.map((name) => [name, standIn(properties[name], sent?.[name])]));
  return sent ?? "";
}

/**
 * Lets a required list be empty. All else stays, for the model to read.
 * @param {Schema} schema
 * @returns {Schema}
 */
function withRoomForStandIns(schema) {
  const copy = structuredClone(schema);
  delete copy.minItems;
  for (const name of copy.required ?? []) {
    if (copy.properties?.[name]) copy.properties[name] = withRoomForStandIns(copy.properties[name]);
  }
  return copy;
}
