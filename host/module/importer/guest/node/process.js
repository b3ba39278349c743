import * as facts from "#facts";
import { home, settings } from "#host";
import { unsupported } from "#unsupported";

/** @param {[number, number]} since */
function hrtime([seconds, nanoseconds] = [0, 0]) {
  const passed = Math.round(performance.now() * 1e6) - seconds * 1e9 - nanoseconds;
  return [Math.floor(passed / 1e9), passed % 1e9];
}
hrtime.bigint = () => BigInt(Math.round(performance.now() * 1e6));

const output = { isTTY: false, write: (/** @type {unknown} */ text) => (rockpool.log(String(text)), true) };

/** No signal or exit is ever announced. @returns {object} */
const listen = () => process;

const process = {
  /** Only what the owner mapped. */
  env: Object.fromEntries(facts.env.filter((name) => name in settings).map((name) => [name, settings[name]])),
  argv: [],
  pid: 1,
  platform: "linux",
  arch: "wasm32",
  version: "v24.0.0",
  versions: { node: "24.0.0" },
  stdout: output,
  stderr: output,
  hrtime,
  cwd: () => home,
  uptime: () => performance.now() / 1000,
  /** @type {(callback: (...args: unknown[]) => void, ...args: unknown[]) => void} */
  nextTick: (callback, ...args) => queueMicrotask(() => callback(...args)),
  emitWarning: output.write,
  on: listen,
  once: listen,
  off: listen,
  removeListener: listen,
  ...Object.fromEntries(["exit", "kill", "chdir", "binding", "dlopen", "memoryUsage"].map((name) => [name, unsupported(`process.${name}`)])),
};

export default process;
