import { ChunkPool, openWorld, presets } from 'karst';
import { Landscape } from './landscape.jsx';

/** A server component, which meshes on a worker of the server's. */
export default async function Page() {
  const world = openWorld(presets.valley, { seed: 'mossy-hollow' });
  const spawn = world.spawn();
  const [x, y, z] = spawn.map((metres) => Math.floor(metres / 16));
  const pool = new ChunkPool(world, { workers: 1 });
  const mesh = await pool.submit({ x, y, z, level: 0 }).result.finally(() => pool.dispose());
  return (
    <main data-spawn={spawn.join()} data-indices={mesh.indices.length}>
      <Landscape />
    </main>
  );
}
