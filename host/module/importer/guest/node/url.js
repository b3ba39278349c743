/** @param {string | URL} url */
const fileURLToPath = (url) => decodeURIComponent(new URL(url).pathname);

/** @param {string} path */
const pathToFileURL = (path) => new URL(`file://${require("#node/path").default.resolve(path).replace(/[%?#]/g, encodeURIComponent)}`);

export default { URL, URLSearchParams, fileURLToPath, pathToFileURL };
