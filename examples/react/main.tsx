// A world in React Three Fiber, with a mesh of the app's own, and the time of day as state.
import { Canvas } from '@react-three/fiber';
import { openWorld, presets } from 'karst';
import { type ReactNode, StrictMode, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Vector3, WebGPURenderer } from 'three/webgpu';
import { Terrain } from './terrain.tsx';

const world = openWorld(presets.valley, { seed: 'mossy-hollow' });
const { from, to } = world.shot('shore');
const ahead = new Vector3(...to)
  .sub(new Vector3(...from))
  .setLength(8)
  .add(new Vector3(...from));

function App(): ReactNode {
  const [hour, setHour] = useState(17.5);
  return (
    <>
      <Canvas
        gl={({ canvas }) =>
          new WebGPURenderer({
            canvas: canvas as HTMLCanvasElement,
            antialias: true,
            reversedDepthBuffer: true,
          }).init()
        }
        camera={{ position: from, fov: 60, far: 20_000 }}
        onCreated={({ camera }) => camera.lookAt(...to)}
      >
        <Terrain world={world} hour={hour} />
        <mesh position={ahead} castShadow>
          <icosahedronGeometry args={[1]} />
          <meshStandardMaterial color="orangered" flatShading />
        </mesh>
      </Canvas>
      <input
        type="range"
        aria-label="Time of day"
        max={24}
        step={0.1}
        value={hour}
        onChange={({ target }) => setHour(target.valueAsNumber)}
        style={{ position: 'fixed', top: 8, left: 8 }}
      />
    </>
  );
}

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
