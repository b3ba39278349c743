// Modules' secret settings, on their way from OpenClaw to the binary.
import { installed } from "./catalog.js";

/**
 * The plugin's settings with each SecretRef looked up, and the variables to unset because they hold a secret.
 * @param {import("./index.js").Api} api
 * @param {any} config OpenClaw's.
 */
export async function resolveSecrets(api, config) {
  /** @type {any} */
  const settings = JSON.parse(JSON.stringify(api.pluginConfig ?? {}));
  const places = [settings, ...Object.values(settings.agents ?? {})].flatMap((sections) =>
    installed.flatMap(({ name, secrets = [] }) => secrets.map((key) => ({ section: sections?.[name], key, path: `${name}.${key}` }))),
  );
  const values = await Promise.all(
    places.map(async ({ section, key, path }) => {
      if (section?.[key]?.source) section[key] = await lookUp(config, section[key], path);
      return typeof section?.[key] === "string" ? section[key].trim() : undefined;
    }),
  );
  const holders = Object.entries(process.env).filter(([, value]) => value && values.includes(value.trim()));
  return { settings, unset: Object.fromEntries(holders.map(([name]) => [name, undefined])) };
}

/**
 * A gateway looks up by itself only the secrets of the modules that were there when it started.
 * @param {any} config
 * @param {object} ref
 * @param {string} path
 */
async function lookUp(config, ref, path) {
  const { resolveConfiguredSecretInputString } = await import("openclaw/plugin-sdk/secret-input-runtime");
  const { value } = await resolveConfiguredSecretInputString({ config, env: process.env, value: ref, path });
  return value ?? { ...ref, source: "unresolved" }; // What OpenClaw could not or would not read, the binary must not either.
}
