import { deflateSync, gunzipSync, gzipSync, inflateSync, unzlibSync, zlibSync } from "fflate";

/** Node's names for the package's functions. */
const coders = { gzip: gzipSync, gunzip: gunzipSync, deflate: zlibSync, inflate: unzlibSync, deflateRaw: deflateSync, inflateRaw: inflateSync };

/** @type {Record<string, Function>} */
const zlib = {};
for (const [name, code] of Object.entries(coders)) {
  /** @param {string} data or bytes */
  const run = (data) => Buffer.from(code(new Uint8Array(Buffer.from(data))));
  zlib[`${name}Sync`] = run;
  zlib[name] = (/** @type {string} */ data, /** @type {any[]} */ ...rest) => void Promise.try(run, data).then(rest.at(-1).bind(undefined, null), rest.at(-1));
}

export default zlib;
