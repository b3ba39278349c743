// Lists and calls tools with the official TypeScript client, and prints what it got as JSON.
// Usage: node client.mjs SDK_FOLDER stdio COMMAND ARGUMENT... | node client.mjs SDK_FOLDER http URL TOKEN
const [sdk, kind, target, ...rest] = process.argv.slice(2);
const { Client } = await import(`${sdk}/dist/esm/client/index.js`);
const { StdioClientTransport } = await import(`${sdk}/dist/esm/client/stdio.js`);
const { StreamableHTTPClientTransport } = await import(`${sdk}/dist/esm/client/streamableHttp.js`);

const client = new Client({ name: "test", version: "0" });
await client.connect(
  kind === "stdio"
    ? new StdioClientTransport({ command: target, args: rest })
    : new StreamableHTTPClientTransport(new URL(target), { requestInit: { headers: { Authorization: `Bearer ${rest[0]}` } } }),
);
const { tools } = await client.listTools();
const path = `${kind}.md`;
await client.callTool({ name: "research_write_file", arguments: { path, content: `Sent over ${kind}: é🎉` } });
const read = await client.callTool({ name: "research_read_file", arguments: { path } });
const refused = await client.callTool({ name: "research_read_file", arguments: { path: "../outside.md" } });
console.log(JSON.stringify({ tools, read, refused }));
await client.close();
