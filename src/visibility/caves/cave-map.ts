// Cells and portals from a set of chunks. Each body of air in a block is a cell, and so is each gap between chunks. A
// portal is the rectangle in which two meet. Neither is made until a flood needs it, so a new set costs little.
import { BLOCKS, FACES } from '../../mesh/air.ts';
import { CHUNK_CELLS, type ChunkKey } from '../../mesh/chunk.ts';
import { Body, CaveCell, type CavePortal, type ChartedMesh } from './body.ts';
import { Branch } from './branch.ts';
import { cubeAt, type Extent, encloses, faceOf, grownWithin, spanning, touch } from './extent.ts';

export interface ChartedChunk {
  readonly key: ChunkKey;
  readonly mesh: ChartedMesh;
}

const [DOWN, UP] = [2, 3];
/** Voxels beyond a face at which to look for neighbours. */
const PROBE_DEPTH = 1 / 4;

/**
 * A gap holds nothing to draw, and rays get into it only if it is air or was left unmeshed, so none need be told from
 * rock. The outdoors is every gap above the caves' ceiling, each airy chunk there, and each body that opens upwards into those. A cell
 * of any shape is correct, so that choice affects only the cost.
 */
export class CaveMap {
  readonly outdoors = new CaveCell();
  /** All that is outside the tree and under the ceiling. No ray comes back from there. */
  readonly beyond = new CaveCell();
  readonly root: Branch;
  readonly ceiling: number;

  /** The chunks in which caves may meet the outdoors. */
  readonly #borderland: readonly Branch[];

  /** @param ceiling In voxels. */
  constructor(chunks: readonly ChartedChunk[], ceiling: number) {
    this.ceiling = ceiling;
    const cubes = chunks.map(({ key: { x, y, z, level } }) => {
      const size = CHUNK_CELLS << level;
      return cubeAt(x * size, y * size, z * size, size);
    });
    this.root = Branch.around(cubes);
    const shallow = chunks
      .map(({ mesh }, i) => this.root.plant(cubes[i], mesh))
      .filter((chunk) => topOfAirIn(chunk) >= ceiling)
      .sort((a, b) => b.extent[4] - a.extent[4]);
    for (const chunk of shallow) chunk.isOpen = this.#isOpenLand(chunk);
    this.beyond.portals = [];
    this.#borderland = shallow.filter(({ isOpen }) => !isOpen);
  }

  cellOf(body: Body): CaveCell {
    return body.isOutdoors ? this.outdoors : body;
  }

  bodiesIn(leaf: Branch): readonly Body[] {
    leaf.bodies ??= leaf.parent?.mesh
      ? this.#chartedBodies(leaf, leaf.parent, leaf.parent.mesh)
      : this.#gapBodies(leaf);
    return leaf.bodies;
  }

  portalsOf(cell: CaveCell): readonly CavePortal[] {
    if (cell === this.outdoors) cell.portals ??= this.#findMouths();
    if (!cell.portals) {
      cell.portals = [];
      for (let face = 0; face < FACES; face++) this.#addPortals(cell as Body, face, cell.portals);
    }
    return cell.portals;
  }

  /** Most chunks are plainly outdoors, and need no bodies. Those above it must have been decided. */
  #isOpenLand(chunk: Branch): boolean {
    const { hasRoof, isAiry } = (chunk.mesh as ChartedMesh).air;
    if (chunk.extent[1] <= this.ceiling) return false;
    if (isAiry || hasRoof) return isAiry;
    const above = chunk.leavesIn(probeBeyond(faceOf(chunk.extent, UP), UP), true);
    return above.every(({ mesh, isOpen }) => isOpen || !mesh);
  }

  #chartedBodies(leaf: Branch, chunk: Branch, { air: { firstBody } }: ChartedMesh): Body[] {
    const bodies: Body[] = [];
    for (let index = firstBody[leaf.octant]; index < firstBody[leaf.octant + 1]; index++) {
      const body = new Body(leaf, index);
      body.isOutdoors = chunk.isOpen || (body.extent[4] > this.ceiling && this.#opensUpwards(body));
      bodies.push(body);
    }
    return bodies;
  }

  #opensUpwards(body: Body): boolean {
    const portals: CavePortal[] = [];
    this.#addPortals(body, UP, portals);
    return portals.some(({ to }) => to === this.outdoors);
  }

  #gapBodies(leaf: Branch): Body[] {
    const { extent } = leaf;
    const { ceiling } = this;
    const bodies =
      extent[1] < ceiling
        ? [new Body(leaf, spanning(extent, 1, extent[1], Math.min(extent[4], ceiling)))]
        : [];
    if (extent[4] <= ceiling) return bodies;
    const upper = new Body(leaf, spanning(extent, 1, Math.max(extent[1], ceiling), extent[4]));
    upper.isOutdoors = true;
    return [...bodies, upper];
  }

  #addPortals(body: Body, face: number, portals: CavePortal[]): void {
    const samples = body.samplesOn(face);
    if (!samples) return;
    const extent = grownWithin(
      samples,
      body.margin,
      faceOf(body.isGap ? body.extent : body.leaf.extent, face),
    );
    const probe = probeBeyond(extent, face);
    if (!encloses(this.root.extent, probe)) {
      if (probe[4] > this.ceiling) portals.push({ to: this.outdoors, face, extent });
      if (probe[1] < this.ceiling) portals.push({ to: this.beyond, face, extent });
      return;
    }
    for (const leaf of body.leaf.leavesIn(probe)) {
      for (const other of this.bodiesIn(leaf)) {
        const theirs = other.samplesOn(face ^ 1);
        if (!theirs || !touch(samples, theirs)) continue;
        portals.push({ to: this.cellOf(other), face, extent: grownWithin(theirs, other.margin, extent) });
      }
    }
  }

  /** The portals that lead in from the outdoors. */
  #findMouths(): CavePortal[] {
    const { outdoors, ceiling } = this;
    const mouths: CavePortal[] = [];
    let hasPit = false;
    for (const chunk of this.#borderland) {
      for (let at: Branch | undefined = chunk; at && !at.hasCaves; at = at.parent) at.hasCaves = true;
      for (let block = 0; block < BLOCKS; block++) {
        const leaf = chunk.child(block);
        for (const body of this.bodiesIn(leaf)) {
          // Caves above the ceiling tell where they meet open air, and open air tells of those under it.
          if (body.isOutdoors ? body.extent[1] > ceiling : body.extent[4] < ceiling) continue;
          for (const portal of this.portalsOf(body)) {
            const { to, face, extent } = portal;
            if (body.isOutdoors && to !== outdoors) mouths.push(portal);
            if (!body.isOutdoors && to === outdoors) mouths.push({ to: body, face: face ^ 1, extent });
            hasPit ||= face >> 1 !== 1 && to instanceof Body && to.isGap && extent[4] >= ceiling;
          }
        }
      }
    }
    return hasPit ? [...mouths, ...this.#pitTops()] : mouths;
  }

  /** Where a pit is wider than a chunk, rays can sink under the ceiling without passing through any chunk. */
  #pitTops(): CavePortal[] {
    const layer = spanning(this.root.extent, 1, this.ceiling - PROBE_DEPTH, this.ceiling);
    const gaps = this.root.leavesIn(layer, true).filter(({ mesh }) => !mesh);
    return gaps.map((gap) => {
      const [to] = this.bodiesIn(gap);
      return { to, face: DOWN, extent: faceOf(to.extent, UP) };
    });
  }
}

function topOfAirIn({ extent, size, mesh }: Branch): number {
  return extent[1] + (size / CHUNK_CELLS) * Math.min((mesh as ChartedMesh).air.highest + 1, CHUNK_CELLS);
}

/** A thin box just beyond a rectangle on a face. */
function probeBeyond(rectangle: Extent, face: number): Extent {
  const axis = face >> 1;
  const low = rectangle[axis] - (face & 1 ? 0 : PROBE_DEPTH);
  return spanning(rectangle, axis, low, low + PROBE_DEPTH);
}
