// Rewrites the golden digests from the built package, and says which of them moved.
import { readFileSync, writeFileSync } from 'node:fs';
import { digestAll } from '../test/engines/cases.js';

const FIXTURE = 'test/engines/digests.json';

const before = JSON.parse(readFileSync(FIXTURE, 'utf8'));
const after = digestAll();
writeFileSync(FIXTURE, `${JSON.stringify(after, null, 2)}\n`);

const names = Object.keys({ ...before, ...after });
const changed = names.filter((name) => before[name] !== after[name]);
console.log([`${changed.length} of ${names.length} digests changed`, ...changed].join('\n  '));
