// A save as the bytes of its file, which are the same in Node and in a browser.
import { KarstError, show } from '../math/error.ts';
import { checkWorld } from '../math/options.ts';
import type { World } from '../world/world.ts';
import {
  type Contents,
  checkNumbering,
  checkVersion,
  originOf,
  SAVE_FORMAT_VERSION,
  worldOf,
} from './contents.ts';
import { orDamaged, SaveError } from './error.ts';
import { HEADER, MAGIC, pageSizeOf, readTable, type Table, viewOf, writeTables } from './sqlite-pages.ts';

/** "KRST" */
const APPLICATION_ID = 0x4b525354;

/** The save file of any world as it is now, edits included. */
export function exportSave(world: World): Uint8Array<ArrayBuffer> {
  checkWorld(world);
  return saveFileOf(
    originOf(world),
    world.edits.map((edit) => JSON.stringify(edit)),
  );
}

/** The world in the bytes of a save file. Edits to it are stored nowhere. */
export function readSave(file: Uint8Array | ArrayBuffer): World {
  if (!(file instanceof Uint8Array || file instanceof ArrayBuffer)) {
    throw new KarstError(`file is ${show(file)}; it must be a Uint8Array or an ArrayBuffer`);
  }
  const [bytes, label] = [file instanceof Uint8Array ? file : new Uint8Array(file), 'the file'];
  checkKind(bytes, label);
  checkLength(bytes, bytes.length, label);
  const textOf = (name: string): string => {
    const rows = readTable(bytes, name);
    if (!rows) throw new KarstError(`it has no table ${show(name)}`);
    checkNumbering(rows.length, rows.at(-1)?.id ?? -1);
    return rows.map(({ values }) => values[1]).join();
  };
  const contents = orDamaged(label, (): Contents => ({ origin: textOf('origin'), edits: textOf('edits') }));
  return worldOf(contents, label);
}

export function saveFileOf(origin: string, edits: readonly string[]): Uint8Array<ArrayBuffer> {
  const table = (name: string, texts: readonly string[]): Table => ({
    name,
    sql: `CREATE TABLE ${name} (number INTEGER PRIMARY KEY, json TEXT NOT NULL)`,
    rows: texts.map((text, id) => ({ id, values: [null, text] })),
  });
  return writeTables([table('origin', [origin]), table('edits', edits)], APPLICATION_ID, SAVE_FORMAT_VERSION);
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
