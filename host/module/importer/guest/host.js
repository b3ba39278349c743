// The host, and what the scripts share about the call in progress.

/** The module's settings, with a placeholder for each secret. @type {Record<string, any>} */
export const settings = {};

/** Remarks that are added to the call's result, since a plugin may swallow the error that they explain. @type {Set<string>} */
export const remarks = new Set();

/** How a secret's placeholder starts. */
export const placeholder = "__rockpool_secret_";

/** The plugin's home and working folder, which is the module's private data. */
export const home = "/home/plugin";

export const secretNames = () => Object.keys(settings).filter((name) => String(settings[name]).startsWith(placeholder));

/**
 * Runs a host function. A fault is thrown, with its code in `fault`.
 * @param {string} name
 * @param {unknown} request
 * @returns {any}
 */
export function callHost(name, request) {
  const { ok, error } = JSON.parse(rockpool.call(name, JSON.stringify(request)));
  if (error) throw Object.assign(new Error(error.message), { fault: error.code });
  return ok;
}

/** @param {any} error */
export const messageOf = (error) => String(error?.message || error);
