// Rewrites the JSON Schema and the op reference from the built package.
import { writeFileSync } from 'node:fs';
import { referenceFiles } from './reference-files.js';

for (const [file, text] of Object.entries(referenceFiles())) writeFileSync(file, text);
