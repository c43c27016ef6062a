import { type Node, NodeMaterial } from 'three/webgpu';
import { exactPositionView } from '../renderer/exact-position.ts';

/** An unlit material whose vertices are exact at any distance from the origin. */
export class ExactMaterial extends NodeMaterial {
  override setupPositionView(): Node {
    return exactPositionView();
  }
}
