import { descriptorOperations } from "#files/open";
import { constants, operations } from "#files/operations";
import promises from "#node/fs/promises";
import { withUnsupported } from "#unsupported";

/** @param {string} file */
function existsSync(file) {
  try {
    return Boolean(operations.stat(file));
  } catch {
    return false;
  }
}

/** @type {Record<string, any>} */
const fs = { constants, existsSync, promises: withUnsupported("fs.promises", promises) };
for (const [name, run] of Object.entries({ ...operations, ...descriptorOperations })) {
  fs[`${name}Sync`] = run;
  fs[name] = (/** @type {any[]} */ ...args) => {
    const callback = args.pop();
    Promise.try(() => Reflect.apply(run, undefined, args)).then(callback.bind(undefined, null), callback);
  };
}

export default fs;
