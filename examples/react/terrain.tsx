import { useFrame, useThree } from '@react-three/fiber';
import type { World } from 'karst';
import { WorldView } from 'karst/three';
import { useEffect, useRef } from 'react';
import type { PerspectiveCamera, WebGPURenderer } from 'three/webgpu';

/** Draws a world into the canvas that holds it, for as long as it is mounted. */
export function Terrain({ world, hour }: { world: World; hour: number }): null {
  // React Three Fiber's types assume a WebGLRenderer.
  const renderer = useThree((state) => state.gl) as unknown as WebGPURenderer;
  const camera = useThree((state) => state.camera) as PerspectiveCamera;
  const scene = useThree((state) => state.scene);
  const view = useRef<WorldView>(null);

  useEffect(() => {
    const opened = new WorldView(world, { renderer, scene, camera });
    view.current = opened;
    return () => {
      view.current = null;
      opened.dispose();
    };
  }, [world, renderer, scene, camera]);

  // A priority above 0 stops React Three Fiber from drawing the scene itself.
  useFrame(() => {
    if (!view.current) return;
    view.current.hour = hour;
    view.current.render();
  }, 1);
  return null;
}
