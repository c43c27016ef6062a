import { ChunkPool, openWorld, presets } from 'karst';
import { Landscape } from './landscape.jsx';

/** A server component. With webpack, Next.js gives a server's worker a URL meant for browsers, so it can have none. */
export default async function Page() {
  const world = openWorld(presets.valley, { seed: 'mossy-hollow' });
  const spawn = world.spawn();
  const [x, y, z] = spawn.map((metres) => Math.floor(metres / 16));
  const pool = new ChunkPool(world, { workers: process.env.TURBOPACK ? 1 : 0 });
  const mesh = await pool.submit({ x, y, z, level: 0 }).result.finally(() => pool.dispose());
  return (
    <main data-spawn={spawn.join()} data-indices={mesh.indices.length}>
      <Landscape />
    </main>
  );
}
