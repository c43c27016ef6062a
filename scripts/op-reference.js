// The text of docs/ops.md, from the JSON Schema of recipes.
import { OPS } from '../dist/world/ops/catalogue.js';

const INTRODUCTION = `<!-- Written by \`npm run generate\`. Change the schemas in src/world, and not this file. -->

# Op reference

Every key of a recipe, and every op. [Recipes](recipes.md) shows how they fit together. In code, \`ops.maze({ width: 3 })\` checks its settings and returns data. In JSON, the same op is \`{ "op": "maze", "width": 3 }\`. A range is \`[low, high]\`, and its low end comes first.`;

const ROLE_TITLES = {
  source: 'Sources',
  shape: 'Shapes',
  combiner: 'Combiners',
  'wall detail': 'Wall details',
  disturbance: 'Disturbances',
};

const DEFINITION_LINKS = {
  field: 'a [field](fields.md)',
  ops: '[ops](#index)',
  heightOps: '[height ops](#height-ops)',
};

const code = (text) => `\`${text}\``;
const row = (cells) => `| ${cells.join(' | ')} |`;
const table = (header, rows) => [header, header.map(() => '---'), ...rows].map(row).join('\n');
const span = (low, high) => [low, high].map((end) => end.toLocaleString('en')).join(' to ');

function allowedBy(schema) {
  const { $ref } = schema.allOf?.[0] ?? schema;
  if ($ref) return DEFINITION_LINKS[$ref.split('/').at(-1)];
  if (schema.enum) return schema.enum.map(code).join(', ');
  switch (schema.type) {
    case 'number':
      return span(schema.minimum, schema.maximum);
    case 'integer':
      return `whole, ${span(schema.minimum, schema.maximum)}`;
    case 'boolean':
      return '`true`, `false`';
    case 'string':
      return schema.maxLength ? `text, up to ${schema.maxLength} characters` : 'text';
    case 'object':
      return 'the keys below';
    case 'array':
      if (schema.items.length === 2) return `${schema.title ?? 'a range'}, ${allowedBy(schema.items[0])}`;
      if (schema.items.properties) return `${span(schema.minItems, schema.maxItems)}, with the keys below`;
      return `${span(schema.minItems, schema.maxItems)} of ${allowedBy(schema.items)}`;
  }
  throw new Error(`The reference has no words for ${JSON.stringify(schema)}`);
}

function defaultOf(schema, isRequired) {
  if (isRequired) return 'required';
  return 'default' in schema ? code(JSON.stringify(schema.default).replaceAll(',', ', ')) : 'none';
}

/** A table of an object's keys, then a table for each object that it holds. */
function keyTables({ properties, required = [] }) {
  const keys = Object.entries(properties).filter(([key]) => key !== 'op');
  if (keys.length === 0) return [];
  const rows = keys.map(([key, schema]) => [
    code(key),
    defaultOf(schema, required.includes(key)),
    allowedBy(schema),
    schema.description,
  ]);
  const nested = keys.flatMap(([key, schema]) => {
    if (schema.properties) return [`### ${key}`, ...keyTables(schema)];
    return schema.items?.properties ? [`Each of ${code(key)}:`, ...keyTables(schema.items)] : [];
  });
  return [table(['Key', 'Default', 'Allowed', 'Meaning'], rows), ...nested];
}

export function opReference(schema) {
  const entriesOf = (family) =>
    schema.definitions[family].items.oneOf.map((op) => ({ family, name: op.properties.op.const, op }));
  const groups = [
    ...Object.entries(ROLE_TITLES).map(([role, title]) => ({
      title,
      entries: entriesOf('ops').filter(({ name }) => OPS[name].role === role),
    })),
    { title: 'Height ops', entries: entriesOf('heightOps') },
  ];
  const link = ({ family, name }) => `[${name}](#${(family + name).toLowerCase()})`;
  const index = groups.map(({ title, entries }) => [title, entries.map(link).join(', ')]);
  const sections = groups.flatMap(({ title, entries }) => [
    `## ${title}`,
    ...entries.flatMap(({ family, name, op }) => [`### ${family}.${name}`, op.description, ...keyTables(op)]),
  ]);
  const blocks = [
    INTRODUCTION,
    '## Index',
    table(['Role', 'Ops'], index),
    '## The recipe',
    ...keyTables(schema),
  ];
  return `${[...blocks, ...sections].join('\n\n')}\n`;
}
