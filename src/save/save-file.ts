// A save as the bytes of its file, which are the same in Node and in a browser.
import { KarstError, show } from '../math/error.ts';
import { checkWorld } from '../math/options.ts';
import type { World } from '../world/world.ts';
import { type Contents, checkVersion, contentsOf, restore, SAVE_FORMAT_VERSION } from './contents.ts';
import { orDamaged, SaveError } from './error.ts';
import { HEADER, MAGIC, pageSizeOf, readTable, viewOf, writeTables } from './sqlite-pages.ts';

/** "KRST" */
const APPLICATION_ID = 0x4b525354;

const sqlOf = (table: string): string =>
  `CREATE TABLE ${table} (number INTEGER PRIMARY KEY, json TEXT NOT NULL)`;

/** The save file of any world as it is now, edits included. */
export function exportSave(world: World): Uint8Array<ArrayBuffer> {
  checkWorld(world);
  return encodeSave(contentsOf(world));
}

/** The world in the bytes of a save file. Edits to it are stored nowhere. */
export function readSave(file: Uint8Array | ArrayBuffer): World {
  if (!(file instanceof Uint8Array || file instanceof ArrayBuffer)) {
    throw new KarstError(`file is ${show(file)}; it must be a Uint8Array or an ArrayBuffer`);
  }
  const [bytes, label] = [file instanceof Uint8Array ? file : new Uint8Array(file), 'the file'];
  return restore(decodeSave(bytes, label), label).world;
}

export function encodeSave({ origin, edits, checksum }: Contents): Uint8Array<ArrayBuffer> {
  const tables = Object.entries({ origin: [origin], edits, checksum: [`${checksum}`] }).map(
    ([name, texts]) => ({
      name,
      sql: sqlOf(name),
      rows: texts.map((text, id) => ({ id, values: [null, text] })),
    }),
  );
  return writeTables(tables, APPLICATION_ID, SAVE_FORMAT_VERSION);
}

export function decodeSave(file: Uint8Array, label: string): Contents {
  checkKind(file, label);
  checkLength(file, file.length, label);
  const textsOf = (name: string): string[] => {
    const table = readTable(file, name);
    if (table?.sql !== sqlOf(name)) throw new KarstError(`its table ${show(name)} is missing or altered`);
    return table.rows.map(({ id, values: [, text] }, number) => {
      if (id === number && typeof text === 'string') return text;
      throw new KarstError(`row ${number} of its table ${show(name)} is missing`);
    });
  };
  return orDamaged(label, () => ({
    origin: textsOf('origin')[0],
    edits: textsOf('edits'),
    checksum: Number(textsOf('checksum')[0]),
  }));
}

/** Refuses a file whose first bytes are not those of a save in this format. */
export function checkKind(head: Uint8Array, label: string): void {
  if (head.length === 0) throw new SaveError('SAVE_EMPTY', `${label} is empty, and so is not a save`);
  if (!MAGIC.startsWith(String.fromCharCode(...head.subarray(0, MAGIC.length)))) {
    throw new SaveError('SAVE_FOREIGN', `${label} is not a Karst save`);
  }
  if (head.length < HEADER.length) {
    throw new SaveError('SAVE_TRUNCATED', `${label} is truncated: it ends within its header`);
  }
  const header = viewOf(head);
  if (header.getUint32(HEADER.applicationId) !== APPLICATION_ID) {
    throw new SaveError(
      'SAVE_FOREIGN',
      `${label} is not a Karst save, but another program's SQLite database`,
    );
  }
  checkVersion(label, 'format', header.getUint32(HEADER.userVersion), SAVE_FORMAT_VERSION);
}

/** Refuses a file that is shorter than its header says. SQLite would read the rest of a last page as zeros. */
export function checkLength(head: Uint8Array, length: number, label: string): void {
  const header = viewOf(head);
  const whole = header.getUint32(HEADER.pageCount) * pageSizeOf(header);
  if (length >= whole) return;
  throw new SaveError('SAVE_TRUNCATED', `${label} is truncated: it has ${length} of its ${whole} bytes`);
}
