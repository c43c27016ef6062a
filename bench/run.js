// Runs every `*.bench.js` here, or those named on the command line, and prints the rows that each returns.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';

const wanted = process.argv.slice(2);
console.log(`${cpus()[0].model}, Node ${process.versions.node}, one thread`);

for (const file of readdirSync(new URL('.', import.meta.url)).sort()) {
  const name = file.match(/^(.+)\.bench\.js$/)?.[1];
  if (!name || (wanted.length > 0 && !wanted.includes(name))) continue;
  const { default: bench } = await import(`./${file}`);
  console.log(`\n${name}`);
  console.table(await bench());
}
