import { Loop, vec2 } from 'three/tsl';
import type { Node } from 'three/webgpu';

/** A shader's loop over a square grid. `visit` gets the centre of each cell, where the grid spans 0 to 1. */
export function overGrid(side: number, visit: (centre: Node<'vec2'>) => void): void {
  Loop(side * side, ({ i }) => {
    visit(vec2(i.mod(side).toFloat(), i.div(side).toFloat()).add(0.5).div(side).toVar());
  });
}
