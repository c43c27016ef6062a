// The flight of the `stream` part, with no driver. Dawn's null back end keeps buffers in main memory, holds no
// textures and compiles no machine code, so the process grows by what Karst, three.js and Dawn take.
import { figuresFrom } from './support/measure.js';

export default function bench() {
  const { chunks, process: grown } = figuresFrom('memory-view.js', [], { KARST_DAWN: 'backend=null' });
  return [
    { measure: 'MB of meshes and buffers, in each half of 7 km', defaults: chunks, target: 400 },
    { measure: 'MB that the process grew with no driver, likewise', defaults: grown, target: 400 },
  ];
}
