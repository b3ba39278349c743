// `openclaw rockpool …`: the binary, with the gateway's settings and this terminal.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { findBinary } from "./binary.js";
import { sendConfig, setupOf } from "./setup.js";

/** @import { Api } from "./index.js" */

const DESCRIPTOR = {
  name: "rockpool",
  description: "Run and manage Rockpool's modules",
  hasSubcommands: true,
  // Keeps OpenClaw's banner and warnings out of the binary's output.
  machineOutput: () => true,
};

/** @param {Api} api */
export function registerCli(api) {
  api.registerCli(
    ({ program }) => {
      program
        .command(DESCRIPTOR.name)
        .description(DESCRIPTOR.description)
        .helpOption(false)
        .allowUnknownOption()
        .passThroughOptions()
        .argument("[args...]")
        .action(async (/** @type {string[]} */ args) => {
          process.exitCode = await run(api, args).catch((error) => {
            console.error(`rockpool: ${error.message}`);
            return 1;
          });
        });
    },
    { descriptors: [DESCRIPTOR] },
  );
}

/**
 * @param {Api} api
 * @param {string[]} args
 * @returns {Promise<number>} The exit code.
 */
async function run(api, args) {
  const setup = setupOf(api);
  const binary = await findBinary(setup, console.error);
  const { env, config } = await setup.launch();
  const child = spawn(binary, args, { env: { ...process.env, ...env }, stdio: ["inherit", "inherit", "inherit", "pipe"] });
  sendConfig(child, config);
  const [code] = await once(child, "exit");
  return code ?? 1;
}
