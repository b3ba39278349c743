// The SDK's readers of a tool's arguments.

/** @typedef {{required?: boolean, label?: string, trim?: boolean, allowEmpty?: boolean, integer?: boolean, strict?: boolean}} Options */

class ToolInputError extends Error {
  name = "ToolInputError";
}

/**
 * Makes a reader, which also finds maxCount as max_count.
 * @param {(value: unknown, options: Options) => unknown} convert gives undefined for a value that does not count
 * @returns {(params: Record<string, unknown>, key: string, options?: Options) => unknown}
 */
const reader =
  (convert) =>
  (params, key, options = {}) => {
    const value = convert(key in params ? params[key] : params[key.replace(/\B[A-Z]/g, "_$&").toLowerCase()], options);
    if (value === undefined && options.required) throw new ToolInputError(`${options.label ?? key} required`);
    return value;
  };

/** @type {(value: unknown, options: Options) => string | undefined} */
function asString(value, { trim = true, allowEmpty = false }) {
  const text = typeof value === "string" ? (trim ? value.trim() : value) : undefined;
  return text || allowEmpty ? text : undefined;
}

/** @type {(value: unknown, options: Options) => number | undefined} */
function asNumber(value, { integer, strict }) {
  const number = typeof value === "string" && value.trim() ? (strict ? Number(value) : Number.parseFloat(value)) : value;
  if (typeof number !== "number" || !Number.isFinite(number)) return undefined;
  return integer ? Math.trunc(number) : number;
}

/** @param {unknown} value */
function asStrings(value) {
  const strings = [value].flat().flatMap((item) => asString(item, {}) ?? []);
  return strings.length > 0 ? strings : undefined;
}

export default {
  ToolInputError,
  readStringParam: reader(asString),
  readNumberParam: reader(asNumber),
  readStringArrayParam: reader(asStrings),
  readStringOrNumberParam: reader((value) => asString(Number.isFinite(value) ? String(value) : value, {})),
};
