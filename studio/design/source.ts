// A recipe as the text of a module, as a person would write it: with builders, and without defaults.
import type { Recipe } from 'karst';
import { isSameRecipe } from '../shelf.ts';
import { type Data, isOpaque, keysOf, kindOf, RECIPE, type Schema, withDefaults } from './schema.ts';

const LINE_WIDTH = 80;

export function moduleOf(recipe: Recipe): string {
  const imports = new Set(['defineWorld']);
  const body = sourceOf(recipe, RECIPE, imports);
  return `import { ${[...imports].sort().join(', ')} } from 'karst';\n\nexport default defineWorld(${body});\n`;
}

function sourceOf(value: unknown, schema: Schema, imports: Set<string>): string {
  if (isOpaque(schema) || typeof value === 'number') return JSON.stringify(value);
  if (typeof value !== 'object') return JSON.stringify(value).replace(/^"([^'"\\]*)"$/, "'$1'");
  if (Array.isArray(value)) {
    if (Array.isArray(schema.items)) return `[${value.join(', ')}]`;
    return bracket(
      '[',
      value.map((item) => itemOf(item, schema, imports)),
      ']',
    );
  }
  const settings = keysOf(schema).flatMap(([key, inner]) => {
    const setting = (value as Data)[key];
    const isDefault = setting === undefined || isSameRecipe(setting, withDefaults(inner.default, inner));
    return isDefault ? [] : `${key}: ${sourceOf(setting, inner, imports)}`;
  });
  return settings.length > 0 ? bracket('{ ', settings, ' }') : '{}';
}

function itemOf(item: Data, list: Schema, imports: Set<string>): string {
  const source = sourceOf(item, kindOf(list, item), imports);
  if (!list.family) return source;
  imports.add(list.family);
  return `${list.family}.${item.op}(${source === '{}' ? '' : source})`;
}

function bracket(open: string, parts: readonly string[], close: string): string {
  const line = open + parts.join(', ') + close;
  if (line.length <= LINE_WIDTH && !line.includes('\n')) return line;
  return [open.trim(), ...parts.map((part) => `  ${part.replaceAll('\n', '\n  ')},`), close.trim()].join(
    '\n',
  );
}
