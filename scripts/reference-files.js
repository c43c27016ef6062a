import { execSync } from 'node:child_process';
import { recipeJsonSchema } from './json-schema.js';
import { opReference } from './op-reference.js';

/** What each generated file should hold, by its path, laid out as `npm run format` would leave it. */
export function referenceFiles() {
  const schema = recipeJsonSchema();
  const drafts = { 'recipe.schema.json': JSON.stringify(schema), 'docs/ops.md': opReference(schema) };
  return Object.fromEntries(
    Object.entries(drafts).map(([file, input]) => [
      file,
      execSync(`npx --no biome format --stdin-file-path=${file}`, { input, encoding: 'utf8' }),
    ]),
  );
}
