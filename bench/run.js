// Runs every `*.bench.js` here, or those named on the command line, and prints the rows that each returns.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';

const all = readdirSync(new URL('.', import.meta.url))
  .flatMap((file) => /^(.+)\.bench\.js$/.exec(file)?.[1] ?? [])
  .sort();
const wanted = process.argv.length > 2 ? process.argv.slice(2) : all;
const stray = wanted.find((name) => !all.includes(name));
if (stray !== undefined) {
  console.error(`There is no benchmark "${stray}". There are: ${all.join(', ')}`);
  process.exit(1);
}

console.log(`${cpus()[0].model}, Node ${process.versions.node}, one thread`);
for (const name of wanted) {
  const { default: bench } = await import(`./${name}.bench.js`);
  console.log(`\n${name}`);
  console.table(await bench());
}
