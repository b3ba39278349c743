// The file system that a plugin sees: its package's two manifests, its private home, and the folders that the owner added.
import * as facts from "#facts";
import { callHost, home, settings } from "#host";
import path from "#node/path";

/** @typedef {string | URL} Path */
/** @typedef {{grant: string, path: string}} Target */

/** @type {Record<string, string>} */
const words = { ENOENT: "no such file or directory", EEXIST: "file already exists" };
/** @type {Record<string, string>} */
const codes = { "not-found": "ENOENT", exists: "EEXIST", denied: "EACCES", invalid: "EINVAL", "too-large": "EFBIG" };

/**
 * @param {string} code
 * @param {string} syscall
 * @param {Path} file
 * @param {string} [reason]
 */
export function fileError(code, syscall, file, reason) {
  return Object.assign(new Error(`${code}: ${words[code] ?? reason}, ${syscall} '${file}'`), { code, syscall, path: String(file) });
}

/** @param {Path} file */
export const absolute = (file) => path.resolve(typeof file === "string" ? file : decodeURIComponent(file.pathname));

/**
 * One of the package's manifests. Each file of a bundle takes itself for the entry file, so a path
 * to one may be off by some folders.
 * @param {Path} file
 */
export function packagedText(file) {
  const { dir, base } = path.parse(absolute(file));
  return /^\/(plugin(\/|$)|$)/.test(dir) && Object.hasOwn(facts.files, base) ? facts.files[base] : undefined;
}

/**
 * @param {Path} file
 * @returns {Target}
 */
export function locate(file) {
  const whole = `${absolute(file)}/`;
  const roots = [...facts.folders.map((name) => [name, `${settings[name]}/`]), ["data", `${home}/`]];
  const found = roots.filter(([, root]) => whole.startsWith(root)).toSorted(([, a], [, b]) => b.length - a.length)[0];
  if (found) return { grant: found[0], path: whole.slice(found[1].length, -1) };
  throw fileError("EACCES", "open", file, "Rockpool did not grant that folder; the owner can import the plugin again with --folder");
}

/**
 * Runs a file function of the host, and words its fault as Node would.
 * @param {string} syscall what Node's error would name
 * @param {Path} file
 * @param {string} name
 * @param {(target: Target) => unknown} request
 */
export function onFile(syscall, file, name, request = (target) => target) {
  const target = locate(file);
  try {
    return callHost(name, request(target));
  } catch (/** @type {any} */ error) {
    throw fileError(codes[error.fault] ?? "EIO", syscall, file, error.message);
  }
}
