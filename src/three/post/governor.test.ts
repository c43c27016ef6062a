import { expect, test } from 'vitest';
import { Governor } from './governor.ts';

const REFRESH = 1 / 60;

/** The scale of each frame for some seconds, on a display that rounds frames up to its refresh. */
function play(governor, seconds, costAt) {
  const scales = [];
  for (let time = 0; time < seconds; ) {
    const frame = Math.ceil(costAt(governor.scale, scales.length) / REFRESH - 1e-9) * REFRESH;
    governor.note(frame);
    scales.push(governor.scale);
    time += frame;
  }
  return scales;
}

const shareAt = (scales, scale) => scales.filter((each) => each === scale).length / scales.length;

test('settles on the largest scale that holds the rate, and returns when the load goes', () => {
  const governor = new Governor(60);
  const heavy = (scale) => 0.028 * scale ** 2;
  play(governor, 60, heavy);
  expect(shareAt(play(governor, 120, heavy), 0.76)).toBeGreaterThan(0.97);
  expect(play(governor, 40, () => 0.005).at(-1)).toBe(1);
});

test('stays at the least scale if even that is too slow', () => {
  expect(
    shareAt(
      play(new Governor(60), 120, (scale) => 0.1 * scale ** 2),
      0.5,
    ),
  ).toBeGreaterThan(0.95);
});

test('gives the pixels back if they were not the cost', () => {
  const governor = new Governor(60);
  play(governor, 5, () => 0.03);
  expect(
    shareAt(
      play(governor, 60, () => 0.03),
      1,
    ),
  ).toBe(1);
  play(governor, 2, () => 0.01);
  expect(play(governor, 2, (scale) => 0.02 * scale ** 2).at(-1)).toBeLessThan(1);
});

test('is moved by neither hitches nor a clock that is held', () => {
  const governor = new Governor(60);
  expect(
    shareAt(
      play(governor, 20, (_, frame) => (frame % 10 ? 0.01 : 0.2)),
      1,
    ),
  ).toBe(1);
  for (let frame = 0; frame < 100; frame++) governor.note(0);
  expect(play(governor, 1, (scale) => 0.03 * scale ** 2).at(-1)).toBeLessThan(1);
});
