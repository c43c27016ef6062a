import { expect, test } from 'vitest';
import { house, item, sceneOf } from '../../../test/support/walk-scenes.ts';
import { diffTranscripts } from './transcript-diff.ts';

const frameFrom = (z, closed = [], things = []) =>
  sceneOf([house('a', undefined, { closed })], things).look([-2.5, 1.5, z], [-2.5, 1.5, 0]).text;
const [open, shut] = [frameFrom(12), frameFrom(12, ['front', 'shutter'])];

test('poses are ignored, and each frame gives its first difference', () => {
  expect(frameFrom(12.5)).not.toBe(open);
  expect(diffTranscripts(open + open + shut, frameFrom(12.5) + shut + open)).toEqual([
    { frame: 1, index: 6, entries: ['barrier', 'shell a'] },
    { frame: 2, index: 6, entries: ['shell a', 'barrier'] },
  ]);
});

test('an early end is a difference, and a frame that was cut short is left out', () => {
  expect(diffTranscripts(open.replace('flush\n', ''), open)).toMatchObject([{ entries: [null, 'flush'] }]);
  expect(diffTranscripts(open, open + open)).toEqual([{ frame: 1, index: 0, entries: [null, 'landscape'] }]);
  expect(diffTranscripts(open + shut.slice(0, -20), open)).toEqual([]);
  expect(() => diffTranscripts(open, 'a letter')).toThrow('the second transcript has no whole frame');
});

test('a transcript that an editor has saved is the same', () => {
  expect(diffTranscripts(`\uFEFF${open.replaceAll('\n', ' \r\n').replaceAll('\t', '    ')}`, open)).toEqual(
    [],
  );
});

test("an object's name cannot add a turn", () => {
  const text = frameFrom(12, [], [item('cat\nend\nframe', { at: [0, 1, 8] })]);
  expect(text).toContain('land contents\tcat end frame\n');
});
