import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RangeAllocator } from './range-allocator.ts';

test('ranges never overlap, and each takes the lowest place that fits', () => {
  const steps = fc.array(
    fc.oneof(fc.record({ take: fc.integer({ min: 1, max: 9 }) }), fc.record({ free: fc.nat() })),
    {
      size: 'large',
    },
  );
  fc.assert(
    fc.property(steps, (steps) => {
      const allocator = new RangeAllocator();
      const live = [];
      let slots = '.'.repeat(1000);
      const paint = ({ start, count }, mark) =>
        slots.slice(0, start) + mark.repeat(count) + slots.slice(start + count);

      for (const { take, free } of steps) {
        if (take) {
          const range = allocator.allocate(take);
          expect(range).toEqual({
            start: `${slots}${'.'.repeat(take)}`.indexOf('.'.repeat(take)),
            count: take,
          });
          live.push(range);
          slots = paint(range, '#');
        } else if (live.length > 0) {
          const [range] = live.splice(free % live.length, 1);
          allocator.free(range);
          slots = paint(range, '.');
        }
        expect(allocator.end).toBe(slots.lastIndexOf('#') + 1);
      }
    }),
  );
});
