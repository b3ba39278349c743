// The memory module's peers, in one Node process. It answers JSON-RPC lines with the milliseconds
// that the work took inside the process.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { DatabaseSync } from "node:sqlite";

/** @type {{item: {id: string, text: string}}[]} */
let records = [];
/** @type {import("node:sqlite").StatementSync} */
let best;

/** @type {Record<string, (params: any) => unknown>} */
const methods = {
  load({ store }) {
    records = readFileSync(store, "utf8").split("\n").filter(Boolean).map((line) => JSON.parse(line));
  },
  index() {
    const db = new DatabaseSync(":memory:");
    db.exec("CREATE VIRTUAL TABLE notes USING fts5(id UNINDEXED, text, tokenize = 'porter unicode61')");
    const insert = db.prepare("INSERT INTO notes VALUES (?, ?)");
    db.exec("BEGIN");
    for (const { item } of records) insert.run(item.id, item.text);
    db.exec("COMMIT; INSERT INTO notes(notes) VALUES ('optimize')");
    best = db.prepare("SELECT id, text FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT 5");
  },
  search({ query }) {
    const words = new Set(query.toLowerCase().match(/[\p{L}\p{N}]+/gu));
    return best.all([...words].map((word) => `"${word}"`).join(" OR "));
  },
  forget({ store, id }) {
    records = records.filter(({ item }) => item.id !== id);
    writeFileSync(`${store}.tmp`, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    renameSync(`${store}.tmp`, store);
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const start = performance.now();
  const value = methods[method](params);
  process.stdout.write(`${JSON.stringify({ id, result: { ms: performance.now() - start, value } })}\n`);
}
