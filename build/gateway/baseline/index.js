// A tool that does nothing: the floor under the time of any call through a gateway.
export default {
  id: "baseline",
  /** @param {import("openclaw/plugin-sdk/plugin-entry").OpenClawPluginApi} api */
  register(api) {
    api.registerTool({
      name: "do_nothing",
      label: "Do nothing",
      description: "Does nothing.",
      parameters: { type: "object", properties: {} },
      execute: async () => ({ content: [{ type: "text", text: "Done." }], details: {} }),
    });
  },
};
