/** What the worker gives a guest; see host/sandbox/quickjs/natives.go. */
declare const rockpool: {
  /** A script as a function, or undefined if the module has none of that name. */
  load(name: string): ((module: object, exports: object, require: (name: string) => any) => void) | undefined;
  /** Runs a host function. The answer is {"ok": reply} or {"error": fault}. */
  call(name: string, json: string): string;
  log(text: string): void;
  /** Runs promise reactions until none is left. */
  runJobs(): void;
  sleep(ms: number): void;
  encode(text: string): Uint8Array;
  decode(utf8: ArrayBufferView | ArrayBufferLike): string;
  random(size: number): Uint8Array;
  /** A digest, or with a key an HMAC. Undefined for an unknown algorithm. */
  hash(algorithm: string, data: Uint8Array, key?: Uint8Array): Uint8Array | undefined;
  /** Set by boot.js. It takes a Request and gives an Answer, both as JSON. */
  serve(request: string): string;
};

/** What import knew of the plugin; see facts in ../build.go. */
declare module "#facts" {
  export const id: string, name: string, version: string, description: string;
  export const configSchema: { properties?: Record<string, any>; required?: string[] };
  /** Settings that stand in process.env, and settings that hold a granted folder. */
  export const env: string[], folders: string[];
  /** The package's two manifests, by name. */
  export const files: Record<string, string>;
}

interface Uint8Array {
  toBase64(options?: { alphabet?: "base64" | "base64url"; omitPadding?: boolean }): string;
  toHex(): string;
}
interface Uint8ArrayConstructor {
  fromBase64(text: string): Uint8Array;
}

// These are fetched only by an import, so their own types are not at hand.
declare module "@ungap/structured-clone";
declare module "event-target-shim";
declare module "fast-querystring";
declare module "fflate";
declare module "formdata-node";
declare module "node-inspect-extracted";
declare module "npm-*";
declare module "path-browserify";
declare module "readable-stream/*";
declare module "web-streams-polyfill";
declare module "whatwg-url-minimum";
