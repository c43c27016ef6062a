// Reads and writes whole SQLite files of plain tables, so that a browser needs no SQLite, which is nearly a megabyte.
// The layout is that of https://www.sqlite.org/fileformat.html. Whatever is malformed throws.

type Value = null | number | string;
interface Row {
  readonly id: number;
  readonly values: readonly Value[];
}
export interface Table {
  readonly name: string;
  readonly sql: string;
  /** In the order of their ids. */
  readonly rows: readonly Row[];
}

export const MAGIC = 'SQLite format 3\0';
/** Where the header keeps each number. */
export const HEADER = {
  pageSize: 16,
  reservedBytes: 20,
  pageCount: 28,
  userVersion: 60,
  applicationId: 68,
  length: 100,
};

const PAGE_SIZE = 4096;
const [INTERIOR, LEAF] = [5, 13];
/** An interior page has room for this many children, whatever their ids. */
const FAN_OUT = 256;
/** The schema's own table has this many. Any more are not read. */
const MOST_COLUMNS = 5;
/** A record's types up to this one are whole numbers of so many bytes. From `TEXT` on, odd ones are text. */
const [INT32, TEXT] = [4, 13];

const [encoder, decoder] = [new TextEncoder(), new TextDecoder('utf-8', { fatal: true })];

export const viewOf = ({ buffer, byteOffset, byteLength }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset, byteLength);

export function pageSizeOf(header: DataView): number {
  const size = header.getUint16(HEADER.pageSize);
  return size === 1 ? 65_536 : size;
}

/** How much of a record stays in its leaf. The rest goes to a chain of overflow pages. */
function localLength(length: number, usable: number): number {
  if (length <= usable - 35) return length;
  const least = Math.floor(((usable - 12) * 32) / 255) - 23;
  const even = least + ((length - least) % (usable - 4));
  return even <= usable - 35 ? even : least;
}

/** The table of this name, if the file has one. The work is in proportion to the file's length, whatever it holds. */
export function readTable(file: Uint8Array, name: string): Table | undefined {
  const entry = readTree(file, 1).find(({ values }) => values[0] === 'table' && values[1] === name)?.values;
  return entry && { name, sql: entry[4] as string, rows: readTree(file, entry[3] as number) };
}

function readTree(file: Uint8Array, root: number): Row[] {
  const view = viewOf(file);
  const pageSize = pageSizeOf(view);
  const usable = pageSize - file[HEADER.reservedBytes];
  let unread = file.length;
  const rows: Row[] = [];
  const seen = new Set<number>();
  const startOf = (page: number): number => {
    if (seen.has(page)) throw new RangeError(`page ${page} is used twice`);
    seen.add(page);
    return (page - 1) * pageSize;
  };

  const readCell = (at: number): Row => {
    const cursor = { bytes: file, at };
    const [length, id] = [readVarint(cursor), readVarint(cursor)];
    // Cells that overlap could stand for gigabytes on every page.
    unread -= cursor.at - at + length;
    if (unread < 0) throw new RangeError('the rows are longer than their file');
    let link = cursor.at + localLength(length, usable);
    const parts = [file.subarray(cursor.at, link)];
    for (let left = length - parts[0].length; left > 0; left -= usable - 4) {
      link = startOf(view.getUint32(link));
      parts.push(file.subarray(link + 4, link + 4 + Math.min(left, usable - 4)));
    }
    return { id, values: readRecord(parts.length > 1 ? joined(parts) : parts[0]) };
  };

  const readPage = (page: number): void => {
    const start = startOf(page);
    const head = start + (page === 1 ? HEADER.length : 0);
    const kind = view.getUint8(head);
    if (kind !== LEAF && kind !== INTERIOR) throw new RangeError(`page ${page} is not part of a table`);
    for (let cell = 0; cell < view.getUint16(head + 3); cell++) {
      const at = start + view.getUint16(head + headLength(kind) + 2 * cell);
      if (kind === LEAF) rows.push(readCell(at));
      else readPage(view.getUint32(at));
    }
    if (kind === INTERIOR) readPage(view.getUint32(head + 8));
  };
  readPage(root);
  return rows;
}

/** Values of the types that `writeRecord` has no use for come back as null. */
function readRecord(bytes: Uint8Array): Value[] {
  const cursor = { bytes, at: 0 };
  const values: Value[] = [];
  const body = readVarint(cursor);
  for (let at = body; cursor.at < body && values.length < MOST_COLUMNS; ) {
    const type = readVarint(cursor);
    const length = type >= TEXT - 1 ? Math.floor(type / 2) - 6 : [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0][type];
    const value = bytes.subarray(at, at + length);
    if (type >= TEXT && type % 2 === 1) values.push(decoder.decode(value));
    else values.push(type > 0 && type <= INT32 ? value.reduce((sum, byte) => sum * 256 + byte, 0) : null);
    at += length;
  }
  return values;
}

function readVarint(cursor: { bytes: Uint8Array; at: number }): number {
  for (let value = 0; cursor.at < cursor.bytes.length; ) {
    const byte = cursor.bytes[cursor.at++];
    value = value * 128 + (byte & 127);
    if (byte < 128) return value;
  }
  throw new RangeError('a number runs past the end');
}

/** A page of a tree, and the greatest id under it. */
interface Branch {
  readonly page: number;
  readonly lastId: number;
}

/** A whole file of a few tables. */
export function writeTables(
  tables: readonly Table[],
  applicationId: number,
  userVersion: number,
): Uint8Array<ArrayBuffer> {
  const pages: Uint8Array[] = [new Uint8Array(PAGE_SIZE)];
  const schema = tables.map(({ name, sql, rows }, index) =>
    writeCell({ id: index + 1, values: ['table', name, name, writeTree(rows, pages), sql] }, pages),
  );
  const first = writePage(LEAF, schema, HEADER.length);
  pages[0] = first;
  first.set(encoder.encode(MAGIC));
  // The page size; a rollback journal, for writing and reading; no reserved bytes; three fixed fractions.
  first.set([PAGE_SIZE >> 8, 0, 1, 1, 0, 64, 32, 32], HEADER.pageSize);
  first.set(uint32(pages.length), HEADER.pageCount);
  first.set(uint32(userVersion), HEADER.userVersion);
  first.set(uint32(applicationId), HEADER.applicationId);
  // The change counter, the schema's cookie and format, UTF-8, and the change that the page count is valid for.
  for (const [at, value] of [
    [24, 1],
    [40, 1],
    [44, 4],
    [56, 1],
    [92, 1],
  ])
    first.set(uint32(value), at);
  return joined(pages);
}

/** Adds a table's pages, and returns the number of its root. */
function writeTree(rows: readonly Row[], pages: Uint8Array[]): number {
  let level: Branch[] = [];
  let [cells, used, lastId] = [[] as Uint8Array[], 0, 0];
  for (const row of rows) {
    const cell = writeCell(row, pages);
    if (used + cell.length + 2 > PAGE_SIZE - headLength(LEAF)) {
      level.push({ page: pages.push(writePage(LEAF, cells)), lastId });
      [cells, used] = [[], 0];
    }
    cells.push(cell);
    used += cell.length + 2;
    lastId = row.id;
  }
  level.push({ page: pages.push(writePage(LEAF, cells)), lastId });

  while (level.length > 1) {
    // Shared out evenly, since no page may have a single child.
    const [below, count] = [level, Math.ceil(level.length / FAN_OUT)];
    const firstOf = (index: number): number => Math.floor((index * below.length) / count);
    level = Array.from({ length: count }, (_, index) => {
      const children = below.slice(firstOf(index), firstOf(index + 1));
      const last = children.pop() as Branch;
      const links = children.map(({ page, lastId }) => Uint8Array.of(...uint32(page), ...varint(lastId)));
      const page = writePage(INTERIOR, links);
      page.set(uint32(last.page), 8);
      return { page: pages.push(page), lastId: last.lastId };
    });
  }
  return level[0].page;
}

function writePage(kind: number, cells: readonly Uint8Array[], head = 0): Uint8Array {
  const page = new Uint8Array(PAGE_SIZE);
  const view = viewOf(page);
  let at = PAGE_SIZE;
  cells.forEach((cell, index) => {
    at -= cell.length;
    page.set(cell, at);
    view.setUint16(head + headLength(kind) + 2 * index, at);
  });
  page[head] = kind;
  view.setUint16(head + 3, cells.length);
  view.setUint16(head + 5, at);
  return page;
}

/** A row's cell. It adds the overflow pages that a long one needs. */
function writeCell({ id, values }: Row, pages: Uint8Array[]): Uint8Array {
  const record = writeRecord(values);
  const local = localLength(record.length, PAGE_SIZE);
  const link = local < record.length ? uint32(pages.length + 1) : [];
  for (let at = local; at < record.length; at += PAGE_SIZE - 4) {
    const page = new Uint8Array(PAGE_SIZE);
    if (at + PAGE_SIZE - 4 < record.length) page.set(uint32(pages.length + 2));
    page.set(record.subarray(at, at + PAGE_SIZE - 4), 4);
    pages.push(page);
  }
  return joined([varint(record.length), varint(id), record.subarray(0, local), link]);
}

function writeRecord(values: readonly Value[]): Uint8Array {
  const types: number[] = [];
  const bodies = values.map((value) => {
    const body = typeof value === 'string' ? encoder.encode(value) : value === null ? [] : uint32(value);
    types.push(...varint(typeof value === 'string' ? TEXT + 2 * body.length : body.length));
    return body;
  });
  return joined([[types.length + 1], types, ...bodies]);
}

function varint(value: number): number[] {
  const bytes = [value & 127];
  for (let rest = value >>> 7; rest > 0; rest >>>= 7) bytes.unshift(128 | (rest & 127));
  return bytes;
}

const uint32 = (value: number): number[] => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);

const headLength = (kind: number): number => (kind === LEAF ? 8 : 12);

function joined(parts: readonly ArrayLike<number>[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
