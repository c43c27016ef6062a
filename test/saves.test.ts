import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  copyFileSync,
  existsSync,
  linkSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { crc32 } from 'node:zlib';
import { Ajv } from 'ajv';
import { exportSave, field, hashWorld, KarstError, openWorld, readSave, SaveError } from 'karst';
import { loadWorld, openSave } from 'karst/node';
import Database from 'libsql';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { folderWith, karst } from './support/command.ts';
import { dig, fill } from './support/random-edits.ts';
import { hills, plain } from './support/recipes.ts';
import { digestOf, digs, FIXTURE_DIGEST, FIXTURES, fixtureBytes } from './support/saves.ts';

const newFile = async () => path.join(await folderWith(), 'main.karst');
const filesBeside = (file) => readdirSync(path.dirname(file));
const editsIn = async (file) => (await loadWorld(file)).edits;
const codeOf = async (attempt) => {
  const error = await (async () => attempt())().then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(SaveError);
  return error.code;
};

async function opened(file, options = { recipe: plain }) {
  const save = await openSave(file, options);
  onTestFinished(() => save.close());
  return save;
}

async function savedFile(edits, options = { recipe: plain, seed: 7 }) {
  const file = await newFile();
  const save = await openSave(file, options);
  for (const edit of edits) save.world.edit(edit);
  await save.close();
  return file;
}

function runSql(file, sql) {
  const database = new Database(file);
  database.exec(sql);
  database.close();
  return readFileSync(file);
}

function startWriter() {
  const child = spawn(process.execPath, ['test/support/save-process.js'], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exit = once(child, 'exit');
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const hear = async () => JSON.parse((await lines.next()).value ?? 'null');
  const kill = () => child.kill('SIGKILL') && exit;
  onTestFinished(kill);
  const ask = (...command) => {
    child.stdin.write(`${JSON.stringify(command)}\n`);
    return hear();
  };
  return { pid: child.pid, ask, hear, kill, end: () => child.stdin.end() && exit };
}

describe('a save', () => {
  test('gives back its world, through edits and undos, from one file', async () => {
    const file = await newFile();
    const first = await openSave(file, { recipe: hills, seed: 7 });
    for (const edit of digs(300)) first.world.edit(edit);
    await first.flush();
    for (let i = 0; i < 200; i++) first.world.undo();
    first.world.edit(fill([0.1 + 0.2, 1e-7, 3], Math.PI));
    expect([first.isNew, first.isSaved]).toEqual([true, false]);
    await first.close();
    expect([first.isSaved, filesBeside(file)]).toEqual([true, ['main.karst']]);
    expect(await codeOf(() => first.flush())).toBe('SAVE_CLOSED');

    const { world, isNew } = await opened(file, { seed: '7' });
    const box = { min: [0, -16, 0], max: [16, 16, 16] };
    expect([isNew, world.edits, hashWorld(world, box)]).toEqual([
      false,
      first.world.edits,
      hashWorld(first.world, box),
    ]);
  });

  test('keeps its own recipe and any seed, whatever recipe it is opened with', async () => {
    const seed = `'";\0\ud800 é`;
    const { world } = await opened(await savedFile([], { recipe: hills, seed }), { recipe: plain });
    expect([world.recipe, world.seed]).toEqual([hills, seed]);
  });

  test('leaves no default to be filled in later', async () => {
    const schema = JSON.parse(readFileSync('recipe.schema.json', 'utf8'));
    const fillIn = new Ajv({ useDefaults: true, strict: false }).compile(schema);
    const sparse = {
      ops: [{ op: 'terrain' }],
      hamlets: {},
      plants: { species: [{ name: 'oak', height: [8, 9] }] },
      strata: { layers: [{ name: 'a', ops: [{ op: 'rooms' }, { op: 'carve' }] }] },
    };
    const database = new Database(await savedFile([], { recipe: sparse }));
    const { json } = database.prepare('SELECT json FROM origin').get();
    const filled = JSON.parse(json).recipe;
    expect([fillIn(filled), filled]).toEqual([true, JSON.parse(json).recipe]);
  });

  test('stores edits and undos by itself, where a reader and a copy see them', async () => {
    const file = await newFile();
    const save = await opened(file);
    for (const edit of digs(3)) save.world.edit(edit);
    await vi.waitUntil(() => save.isSaved, 20_000);
    save.world.undo();
    await vi.waitUntil(() => save.isSaved, 20_000);
    const bytes = readFileSync(file);
    (await loadWorld(file)).edit(dig([0, 0, 0], 5));
    expect([await editsIn(file), readSave(bytes).edits]).toEqual([digs(2), digs(2)]);
    expect(readFileSync(file).equals(bytes)).toBe(true);
  });

  test('is written a few pages at a time, however much it holds', async () => {
    const file = await savedFile(digs(3000));
    const [save, before] = [await opened(file), readFileSync(file)];
    const written = vi.spyOn(JSON, 'stringify');
    save.world.edit(dig([0, 0, 0], 5));
    await save.flush();
    expect(written.mock.results.reduce((sum, { value }) => sum + value.length, 0)).toBeLessThan(200);
    written.mockRestore();
    const changed = new Set();
    readFileSync(file).forEach((byte, at) => {
      if (byte !== before[at]) changed.add(at >> 12);
    });
    expect(changed.size).toBeLessThan(6);
  });

  test('is a world for every command, also while it is open', async () => {
    const file = await savedFile([dig([8, 0, 8], 3)]);
    const hash = hashWorld((await opened(file)).world, { min: [0, -16, 0], max: [16, 16, 16] });
    const { stdout } = await karst('hash main.karst --box 0,-16,0,16,16,16 --json', {
      cwd: path.dirname(file),
    });
    expect(JSON.parse(stdout)).toEqual({ hash, seed: '7' });
  });
});

describe('the file', () => {
  test('of format 1 opens to the world that it was, and takes more edits', async () => {
    const file = await newFile();
    copyFileSync(FIXTURES.file, file);
    const save = await opened(file, {});
    expect(digestOf(save.world)).toBe(FIXTURE_DIGEST);
    const { edits } = save.world;
    save.world.undo();
    await save.flush();
    expect([readSave(fixtureBytes()).edits, await editsIn(file)]).toEqual([edits, edits.slice(0, -1)]);
  });

  test('has the CRC-32 of its rows, and is read from pages that SQLite has freed, reused and moved', async () => {
    const file = await savedFile(digs(2000), { recipe: plain, seed: 'é€😀'.repeat(1000) });
    for (const sql of ['PRAGMA page_size = 512; VACUUM', 'PRAGMA auto_vacuum = FULL; VACUUM']) {
      runSql(file, sql);
      const save = await openSave(file);
      for (let i = 0; i < 700; i++) save.world.undo();
      await save.flush();
      for (const edit of digs(300)) save.world.edit(edit);
      await save.close();
      expect(await editsIn(file)).toEqual(save.world.edits);
    }
    const database = new Database(file);
    const textOf = (table) => database.prepare(`SELECT json FROM ${table}`).pluck().all().join('');
    expect(textOf('checksum')).toBe(`${crc32(textOf('origin') + textOf('edits'))}`);
  });

  test('that a browser writes is sound to SQLite, and the other way round, in trees of three levels', async () => {
    const long = { ...dig([1 / 3, 1 / 7, 1 / 9], 1 / 3), op: 'fill', material: 'limestone' };
    const world = openWorld({ density: field.y }, { seed: 'x'.repeat(9000) });
    for (let i = 0; i < 7500; i++) world.edit(long);
    const file = await newFile();
    writeFileSync(file, exportSave(world));
    expect(statSync(file).size / 4096).toBeGreaterThan(270);
    expect(new Database(file).prepare('PRAGMA integrity_check').raw().all()).toEqual([['ok']]);

    const save = await opened(file, { seed: world.seed });
    for (let i = 0; i < 500; i++) save.world.undo();
    for (const edit of digs(100)) save.world.edit(edit);
    await save.flush();
    expect(JSON.stringify(readSave(readFileSync(file)).edits)).toBe(JSON.stringify(save.world.edits));
  });

  test('holds a recipe of any length around those at which a record spills over', async () => {
    const file = await newFile();
    const bare = JSON.stringify({ generator: 1, seed: '', recipe: plain }).length + 4;
    for (const length of [4061, 4062, 4580, 4581, 8153, 8154, 8673]) {
      const seed = 's'.repeat(length - bare);
      writeFileSync(file, exportSave(openWorld(plain, { seed })));
      expect((await loadWorld(file)).seed).toBe(seed);
      expect(readSave(runSql(file, 'PRAGMA page_size = 512; VACUUM')).seed).toBe(seed);
    }
  });
});

describe('refused, and left as it was:', () => {
  /** Every way of opening gives the same answer. */
  async function refusalOf(bytes, file) {
    writeFileSync(file, bytes);
    const codes = new Set([
      await codeOf(() => openSave(file, { recipe: plain })),
      await codeOf(() => loadWorld(file)),
      await codeOf(() => readSave(bytes)),
    ]);
    expect([readFileSync(file).equals(bytes), filesBeside(file)]).toEqual([true, ['main.karst']]);
    return [...codes].join();
  }

  test('a truncated file, at any length', async () => {
    const file = await savedFile(digs(100));
    const whole = readFileSync(file);
    const codes = new Set();
    for (let length = 1; length < whole.length; length++) {
      const [short, inPage] = [whole.subarray(0, length), length % 4096];
      if ([0, 1, 15, 16, 71, 99, 100, 2000, 4095].includes(inPage)) codes.add(await refusalOf(short, file));
      try {
        codes.add(readSave(short));
      } catch ({ code }) {
        codes.add(code);
      }
    }
    expect([whole.length > 4 * 4096, ...codes]).toEqual([true, 'SAVE_TRUNCATED']);
  });

  const bySql = (sql) => (file) => runSql(file, sql);
  const overwritten = (byte, from, to) => (file) => readFileSync(file).fill(byte, from, to);
  const replaced = (text, other) => (file) =>
    Buffer.from(readFileSync(file, 'latin1').replaceAll(text, other), 'latin1');
  test.each([
    ['an empty file', 'SAVE_EMPTY', () => Buffer.alloc(0)],
    ['text', 'SAVE_FOREIGN', () => Buffer.from(JSON.stringify(plain))],
    ['a PNG', 'SAVE_FOREIGN', () => Buffer.from('89504e470d0a1a0a0000000d49484452'.padEnd(400, '0'), 'hex')],
    ['another database', 'SAVE_FOREIGN', bySql('PRAGMA application_id = 0')],
    ['a newer format', 'SAVE_NEWER', bySql('PRAGMA user_version = 2; DROP TABLE edits')],
    ['a newer generator', 'SAVE_NEWER', bySql(`UPDATE origin SET json = '{"generator":99,"world":{}}'`)],
    ['an older generator', 'SAVE_OLDER', bySql(`UPDATE origin SET json = json_set(json, '$.generator', 0)`)],
    ['a lost table', 'SAVE_DAMAGED', bySql('DROP TABLE edits')],
    ['a lost recipe', 'SAVE_DAMAGED', bySql('DELETE FROM origin')],
    ['a lost edit', 'SAVE_DAMAGED', bySql('DELETE FROM edits WHERE number = 50')],
    ['a bad edit', 'SAVE_DAMAGED', bySql(`UPDATE edits SET json = '{"op":"dig"}' WHERE number = 99`)],
    ['a lost last edit', 'SAVE_DAMAGED', bySql('DELETE FROM edits WHERE number = 99')],
    ['a lost checksum', 'SAVE_DAMAGED', bySql('DELETE FROM checksum')],
    ['another digit in an edit', 'SAVE_DAMAGED', replaced('[57,', '[56,')],
    ['another digit in the recipe', 'SAVE_DAMAGED', replaced('"voxelSize":0.5', '"voxelSize":0.4')],
    ['another digit in the seed', 'SAVE_DAMAGED', replaced('"seed":"7"', '"seed":"6"')],
    [
      'a table with no key',
      'SAVE_DAMAGED',
      replaced('edits (number INTEGER PRIMARY KEY', 'edits (number INTEGER PRIMARX KEX'),
    ],
    [
      'an endless view for a table',
      'SAVE_DAMAGED',
      bySql(`DROP TABLE edits; CREATE VIEW edits AS
        WITH RECURSIVE endless (number, json) AS (VALUES (0, NULL) UNION ALL SELECT * FROM endless) SELECT * FROM endless`),
    ],
    ['a blank page', 'SAVE_DAMAGED', overwritten(0, 4 * 4096)],
    ['bytes that are not text', 'SAVE_DAMAGED', overwritten(255, 2 * 4096 - 20, 2 * 4096 - 10)],
    ['a garbled schema', 'SAVE_DAMAGED', overwritten(255, 4096 - 60, 4096 - 40)],
  ])('%s', async (_, code, spoil) => {
    const file = await savedFile(digs(100));
    expect(await refusalOf(spoil(file), file)).toBe(code);
  });

  test('a page whose cells all stand for one long row', () => {
    const bytes = Buffer.from(exportSave(openWorld(plain, { seed: 's'.repeat(1000) })));
    const page = bytes.subarray(4096);
    page.writeUInt16BE(1000, 3);
    page.fill(page.subarray(8, 10), 10, 2008);
    expect(() => readSave(bytes)).toThrow(
      expect.objectContaining({ cause: new RangeError('the rows are longer than their file') }),
    );
  });

  test('for writing, a file whose list of free pages has one that is in use', async () => {
    const file = await savedFile(digs(100));
    const bytes = runSql(file, 'CREATE TABLE spare (a); DROP TABLE spare');
    const freeList = bytes.subarray((bytes.readUInt32BE(32) - 1) * 4096);
    freeList.writeUInt32BE(1, 4);
    freeList.writeUInt32BE(2, 8);
    bytes.writeUInt32BE(2, 36);
    writeFileSync(file, bytes);
    expect(await codeOf(() => openSave(file))).toBe('SAVE_DAMAGED');
    expect([await editsIn(file), readFileSync(file).equals(bytes)]).toEqual([digs(100), true]);
  });

  test('another seed', async () => {
    const file = await savedFile(digs(1));
    const bytes = readFileSync(file);
    expect(await codeOf(() => openSave(file, { recipe: plain, seed: 8 }))).toBe('SAVE_OTHER_SEED');
    await expect(loadWorld(file, 8)).rejects.toThrow('options is 8; it must be an object');
    await expect(loadWorld(file, { seed: '' })).rejects.toThrow('has the seed "7", not ""');
    expect([readFileSync(file).equals(bytes), filesBeside(file)]).toEqual([true, ['main.karst']]);
  });

  test('a missing file, unless there is a sound recipe for it', async () => {
    const file = await newFile();
    expect(await codeOf(() => openSave(file, { seed: 7 }))).toBe('SAVE_MISSING');
    expect(await codeOf(() => loadWorld(file))).toBe('SAVE_MISSING');
    for (const options of [{ recipe: {} }, { recipe: plain, seed: 0.5 }, { recipe: plain, sead: 1 }]) {
      await expect(openSave(file, options)).rejects.toThrow(KarstError);
    }
    for (const other of [path.dirname(file), path.join(file, 'inner.karst')]) {
      expect(await codeOf(() => openSave(other, { recipe: plain }))).toBe('SAVE_IO');
    }
    expect(filesBeside(file)).toEqual([]);
    symlinkSync('unmounted/main.karst', file);
    expect(await codeOf(() => openSave(file, { recipe: plain }))).toBe('SAVE_IO');
  });

  test('a second writer in this process, by any path, and at the same moment', async () => {
    const file = await newFile();
    const results = await Promise.allSettled([opened(file), opened(file)]);
    expect(results.map(({ reason }) => reason?.code).sort()).toEqual(['SAVE_LOCKED', undefined]);
    symlinkSync(file, `${file}.link`);
    expect(await codeOf(() => openSave(`${file}.link`))).toBe('SAVE_LOCKED');
  });
});

test('a writer whose file was changed under it stops, and says so unasked', async () => {
  const file = await newFile();
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const save = await openSave(file, { recipe: plain });
  // A hard link leads to another lock.
  linkSync(file, `${file}.link`);
  const other = await openSave(`${file}.link`);
  other.world.edit(digs(1)[0]);
  await other.close();
  save.world.edit(dig([5, 5, 5], 1));
  await vi.waitUntil(() => save.error, 20_000);
  expect(logged.mock.calls).toEqual([[expect.stringContaining('another writer has changed it')]]);
  expect(await codeOf(() => save.close())).toBe('SAVE_LOCKED');
  expect((await opened(file)).world.edits).toEqual(digs(1));
});

describe('in another process,', () => {
  test('a second writer is refused, also after a copy, and one that ends unflushed loses nothing', async () => {
    const [file, writer] = [await newFile(), startWriter()];
    const save = await opened(file);
    copyFileSync(file, `${file}.copy`);
    expect(await writer.ask('open', file)).toBe('SAVE_LOCKED');
    await save.close();
    expect([await writer.ask('open', file), await codeOf(() => openSave(file))]).toEqual([
      'done',
      'SAVE_LOCKED',
    ]);
    await writer.ask('dig', 5);
    await writer.end();
    expect([await editsIn(file), filesBeside(file)]).toEqual([digs(5), ['main.karst', 'main.karst.copy']]);
  });

  test('one that exits at once, unflushed, loses nothing', async () => {
    const [file, writer] = [await savedFile([]), startWriter()];
    await writer.ask('open', file);
    await writer.ask('digAndExit', 5);
    await writer.end();
    expect([await editsIn(file), filesBeside(file)]).toEqual([digs(5), ['main.karst']]);
  });

  test('what was confirmed survives kill -9, and the lock does not', async () => {
    const file = await savedFile([]);
    const writer = startWriter();
    expect(await writer.ask('open', file)).toBe('done');
    let confirmed = await writer.ask('digForever');
    for (let i = 0; i < 8; i++) confirmed = await writer.hear();
    expect((await editsIn(file)).length).toBeGreaterThanOrEqual(confirmed);
    await writer.kill();
    for (let last = confirmed; last !== null; last = await writer.hear()) confirmed = last;

    const save = await openSave(file);
    expect([confirmed, confirmed + 25]).toContain(save.world.editCount);
    expect(save.world.edits).toEqual(digs(save.world.editCount));
    await save.close();
    expect(filesBeside(file)).toEqual(['main.karst']);
  });

  test.runIf(process.platform === 'linux')('a full disk is reported, and loses nothing', async () => {
    const [file, writer] = [await newFile(), startWriter()];
    const leaveRoom = (bytes) => execFileSync('prlimit', [`--pid=${writer.pid}`, `--fsize=${bytes}:`]);
    leaveRoom(5000);
    expect([await writer.ask('open', file, { recipe: plain }), filesBeside(file)]).toEqual([
      'SAVE_DISK_FULL',
      [],
    ]);

    leaveRoom(30_000);
    await writer.ask('open', file, { recipe: plain });
    await writer.ask('dig', 10);
    expect(await writer.ask('flush')).toBe('done');
    const confirmed = readFileSync(file);
    await writer.ask('dig', 1000);
    expect([await writer.hear(), await writer.ask('flush')]).toEqual([
      'unasked SAVE_DISK_FULL',
      'SAVE_DISK_FULL',
    ]);
    // So many outgrow SQLite's cache, and fail before their commit.
    await writer.ask('dig', 35_000);
    expect([await writer.ask('flush'), await writer.ask('flush')]).toEqual([
      'SAVE_DISK_FULL',
      'SAVE_DISK_FULL',
    ]);
    expect(readFileSync(file).equals(confirmed)).toBe(true);

    leaveRoom('unlimited');
    expect(await writer.ask('flush')).toBe('done');
    await writer.kill();
    const sound = `SELECT count(*) FROM edits WHERE json ->> '$.center[0]' = number`;
    expect([new Database(file).prepare(sound).raw().all(), existsSync(`${file}-journal`)]).toEqual([
      [[36_010]],
      false,
    ]);
  });
});

test('a write that was cut short is rolled back, but never into a new save of the same name', async () => {
  const source = await savedFile(digs(100));
  const database = new Database(source);
  // With no room in its cache, SQLite writes to the file before it commits.
  database.exec(`PRAGMA cache_size = 1; BEGIN; UPDATE edits SET json = hex(zeroblob(2000))`);
  const [torn, gone] = [await newFile(), await newFile()];
  for (const file of [torn, gone]) {
    for (const suffix of ['', '-journal']) copyFileSync(source + suffix, file + suffix);
  }
  database.exec('ROLLBACK');
  expect(() => readSave(readFileSync(torn))).toThrow(SaveError);
  expect([await editsIn(torn), existsSync(`${torn}-journal`)]).toEqual([digs(100), false]);

  // A journal that was only begun is no use to anyone, and SQLite would leave it.
  writeFileSync(`${torn}-journal`, Buffer.alloc(512));
  await (await openSave(torn)).close();
  expect(filesBeside(torn)).toEqual(['main.karst']);

  rmSync(gone);
  await (await openSave(gone, { recipe: plain })).close();
  expect(await editsIn(gone)).toEqual([]);
});
