// Feeds a world's chunks to the Rapier physics engine. A ball rests on the ground, and falls when that is dug away.
import RAPIER from '@dimforge/rapier3d-compat';
import { ChunkStream, diffChunks, heightOps, openWorld, ops, type Vec3 } from 'karst';

const plain = heightOps.landform({ hills: 4, mountains: 0, detail: 0 });
const world = openWorld({ ops: [ops.terrain({ height: [plain] })] }, { seed: 7 });

// Rapier works in float32, so all that it is given is measured from a point near the action.
const origin: Vec3 = world.groundBelow([1e6, 1000, 1e6])?.point ?? world.spawn();
const toPhysics = ([x, y, z]: Vec3): Vec3 => [x - origin[0], y - origin[1], z - origin[2]];
const toWorld = ({ x, y, z }: RAPIER.Vector): Vec3 => [x + origin[0], y + origin[1], z + origin[2]];

await RAPIER.init();
const physics = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
const ball = physics.createRigidBody(
  RAPIER.RigidBodyDesc.dynamic().setTranslation(0, 2, 0).setAngularDamping(20),
);
physics.createCollider(RAPIER.ColliderDesc.ball(0.5), ball);

// An anchor keeps the ground around the ball meshed, with no camera.
const stream = new ChunkStream(world, { viewDistance: 16, workers: 1 });
const anchor = stream.addAnchor(origin);
const colliders = new Map<string, RAPIER.Collider>();
let fed = stream.drawn;

function feedChunks(): void {
  const { entered, left } = diffChunks(fed, stream.drawn);
  fed = stream.drawn;
  for (const { id } of left) {
    physics.removeCollider(colliders.get(id) as RAPIER.Collider, true);
    colliders.delete(id);
  }
  for (const { id, mesh } of entered) {
    const flags = RAPIER.TriMeshFlags.FIX_INTERNAL_EDGES;
    const shape = RAPIER.ColliderDesc.trimesh(mesh.positions, Uint32Array.from(mesh.indices), flags);
    colliders.set(id, physics.createCollider(shape.setTranslation(...toPhysics(mesh.origin))));
  }
}

// Physics waits for ground that is not meshed yet: at the start, and after each edit.
let meshing = stream.ready();
world.onEdit(() => {
  meshing = stream.ready();
});

async function simulate(seconds: number): Promise<void> {
  for (let time = 0; time < seconds; time += physics.timestep) {
    const position = toWorld(ball.translation());
    anchor.move(position);
    await (stream.isDetailedAt(position) ? meshing : anchor.ready());
    feedChunks();
    physics.step();
  }
}

await simulate(4);
console.log(`The ball rests at ${ball.translation().y.toFixed(2)} m.`);
world.edit({ op: 'dig', shape: 'sphere', center: toWorld(ball.translation()), radius: 4 });
await simulate(4);
console.log(`After the dig, it rests at ${ball.translation().y.toFixed(2)} m.`);

stream.dispose();
physics.free();
