// The reference evaluator: what a graph means, with nothing shared, pruned or compiled.
import { normalizeSeed } from '../math/hash.ts';
import { AXES, boxAround, perAxis } from '../math/space.ts';
import type { FieldOptions } from './compile.ts';
import type { Field } from './field.ts';
import { noiseLattice, type Position, place } from './lattice.ts';
import type { ListItem } from './list.ts';
import { type ListNode, unboundInput } from './node.ts';
import { NOISES } from './noise.ts';
import { sampleRaster } from './raster.ts';
import { blendWidth, operate, saturate, smoothMin } from './scalar.ts';
import { Tables } from './tables.ts';

/** Where values are being found, and those found so far. */
interface Scope extends Position {
  readonly item?: ListItem;
  readonly known: Map<Field, number>;
}

export function interpret(
  root: Field,
  options: FieldOptions = {},
): (x: number, y: number, z: number) => number {
  const seed = normalizeSeed(options.seed);
  const tables = new Tables(options.tables);

  function read(field: Field, scope: Scope): number {
    const value = scope.known.get(field) ?? saturate(evaluate(field, scope));
    scope.known.set(field, value);
    return value;
  }

  function evaluate({ node, args }: Field, scope: Scope): number {
    switch (node.op) {
      case 'constant':
        return node.value;
      case 'coordinate':
        return metresFrom(node.origin, node.axis, scope);
      case 'warp': {
        const offset = perAxis((axis) => saturate(scope.offset[axis] + read(args[axis + 1], scope)));
        return read(args[0], { ...scope, offset, known: new Map() });
      }
      case 'noise2':
      case 'noise3':
      case 'cellular2':
      case 'cellular3':
      case 'stripes2': {
        const lattice = noiseLattice(node, seed);
        const places = AXES.map((axis) => place(lattice, scope, axis));
        return NOISES[node.op](
          lattice.salt,
          places,
          args.map((arg) => read(arg, scope)),
        );
      }
      case 'raster':
        return sampleRaster(tables.raster(node.table), scope);
      case 'list':
        return fold(node, args[0], scope);
      case 'itemOffset':
        return metresFrom(scope.item?.center[node.axis] ?? 0, node.axis, scope);
      case 'itemValue':
        return scope.item?.values?.[node.index] ?? 0;
      case 'input':
        throw unboundInput(node.name);
      default: {
        const operands = args.map((arg) => read(arg, scope));
        return operate(node.op, 'blend' in node ? [...operands, blendWidth(node.blend)] : operands);
      }
    }
  }

  function fold(node: ListNode, distance: Field, scope: Scope): number {
    const list = tables.list(node.table);
    const margin = node.reach + node.blend + 1;
    const here = perAxis((axis) => scope.base[axis] + scope.offset[axis]);
    const around = boxAround(here, [margin, node.dimensions === 2 ? Infinity : margin, margin]);
    const items = 'near' in list ? list.near(around) : list;

    let union = Math.fround(node.reach);
    for (const item of items.toSorted((a, b) => a.id - b.id)) {
      const crops = AXES.filter((axis) => node.dimensions === 3 || axis !== 1).map((axis) =>
        saturate(Math.abs(metresFrom(item.center[axis], axis, scope)) - Math.fround(item.extent[axis])),
      );
      const cropped = Math.max(read(distance, { ...scope, item, known: new Map() }), ...crops);
      union = smoothMin(union, cropped, blendWidth(node.blend));
    }
    return union;
  }

  // Adding zero turns −0 into 0: the sign of a zero is the one thing that evaluators may differ in.
  return (x, y, z) => read(root, { base: [x, y, z], offset: [0, 0, 0], known: new Map() }) + 0;
}

function metresFrom(origin: number, axis: number, { base, offset }: Position): number {
  return saturate(Math.fround(base[axis] - origin) + offset[axis]);
}
