/** @param {string | URL} url */
const fileURLToPath = (url) => decodeURIComponent(new URL(url).pathname);

/** @param {string} path */
const pathToFileURL = (path) => new URL(`file://${require("#node/path").default.resolve(path).replace(/[%?#]/g, encodeURIComponent)}`);

/** The older functions are loaded only if they are used. @param {"parse" | "format" | "resolve"} name */
const legacy = (name) => (/** @type {unknown[]} */ ...args) => (args[0] instanceof URL ? args[0].href : require("#web/legacy-url")[name](...args));

export default { URL, URLSearchParams, fileURLToPath, pathToFileURL, parse: legacy("parse"), format: legacy("format"), resolve: legacy("resolve") };
