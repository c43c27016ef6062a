// What the server and the page agree on. The score needs no message of its own: it is read from the shared ground.
import type { Vec3, World } from 'karst';

/** Metres. */
export const PICK = { radius: 1.1, reach: 6 };
const GEM_COUNT = 12;

/** Sets lumps of crystal, which glow by themselves, into the walls and the floor around the spawn. */
export function hideGems(world: World): void {
  const [x, y, z] = world.spawn();
  for (let index = 0; index < GEM_COUNT; index++) {
    const turn = (2 * Math.PI * index) / GEM_COUNT;
    const wall = world.raycast([x, y + 1.7, z], [Math.cos(turn), -0.1, Math.sin(turn)], 100);
    if (!wall) continue;
    const center = wall.point.map((metres, axis) => metres - 0.3 * wall.normal[axis]) as unknown as Vec3;
    world.edit({ op: 'fill', shape: 'sphere', center, radius: 0.9, material: 'crystal' });
  }
}

/** Players only dig, so each fill is a gem. One is mined once its centre is air. */
export function gemsOf(world: World): { center: Vec3; isMined: boolean }[] {
  return world.edits.flatMap((edit) =>
    edit.op === 'fill' && edit.shape === 'sphere'
      ? { center: edit.center, isMined: world.density(...edit.center) >= 0 }
      : [],
  );
}
