// Reads a set on stdin, and prints the ten best ids for each query by SQLite's BM25.
// The one argument is the tokenizer: porter or trigram.
import { DatabaseSync } from "node:sqlite";
import { json } from "node:stream/consumers";

/** @typedef {{ id: string, text: string }} Entry */

const trigram = process.argv.at(-1) === "trigram";
const { documents, queries } = /** @type {{ documents: Entry[], queries: Entry[] }} */ (await json(process.stdin));

/**
 * The query's distinct words, or their trigrams, joined by OR.
 * @param {string} query
 */
function anyOf(query) {
  const words = query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const terms = trigram ? words.flatMap((word) => Array.from(word.matchAll(/(?=(.{3}))/gu), (match) => match[1])) : words;
  return [...new Set(terms)].map((term) => `"${term}"`).join(" OR ") || '""';
}

const db = new DatabaseSync(":memory:");
db.exec(`CREATE VIRTUAL TABLE notes USING fts5(id UNINDEXED, text, tokenize = '${trigram ? "trigram" : "porter unicode61"}')`);
const insert = db.prepare("INSERT INTO notes VALUES (?, ?)");
for (const { id, text } of documents) insert.run(id, text);
const best = db.prepare("SELECT id FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT 10");
process.stdout.write(JSON.stringify(queries.map(({ text }) => best.all(anyOf(text)).map((row) => row.id))));
