// The http grant's peer: Node's fetch. It answers JSON-RPC lines with the milliseconds that the
// requests took inside the process.
import { createInterface } from "node:readline";

for await (const line of createInterface({ input: process.stdin })) {
  const { id, params } = JSON.parse(line);
  const start = performance.now();
  let size = 0;
  for (let i = 0; i < params.count; i++) {
    // oxlint-disable-next-line no-await-in-loop -- one after another, as the module makes them
    size = (await fetch(params.url, { headers: params.headers }).then((response) => response.arrayBuffer())).byteLength;
  }
  process.stdout.write(`${JSON.stringify({ id, result: { ms: performance.now() - start, size } })}\n`);
}
