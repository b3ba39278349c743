// Each case must give the same text in the sandbox as in Node.
import { files } from "./files.js";
import { modules } from "./modules.js";
import { requests } from "./requests.js";
import { web } from "./web.js";

export default {
  register(api) {
    const cases = { ...web, ...modules, ...files, ...requests(api.pluginConfig.url) };
    api.registerTool({
      name: "run_cases",
      description: "Runs every case.",
      parameters: { type: "object" },
      async execute() {
        const results = {};
        // oxlint-disable-next-line no-await-in-loop -- cases share files and a server
        for (const [name, run] of Object.entries(cases)) results[name] = await Promise.try(run).catch((error) => `BROKEN: ${error}`);
        return { content: [{ type: "text", text: JSON.stringify(results) }] };
      },
    });
  },
};
