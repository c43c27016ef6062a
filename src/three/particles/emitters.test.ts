import { vec3 } from 'three/tsl';
import { Scene, Texture } from 'three/webgpu';
import { expect, test } from 'vitest';
import { field, openWorld } from '../../index.ts';
import { Clock } from '../frame/clock.ts';
import { Emitters } from './emitters.ts';

test('smoke in a cave brightens once a shaft is dug over it', () => {
  const world = openWorld({ density: field.y });
  world.edit({ op: 'dig', shape: 'sphere', center: [0, -12, 0], radius: 5 });
  const sky = { lightOnLevelGround: vec3(1) };
  const emitters = new Emitters({ world, scene: new Scene(), clock: new Clock(), waves: new Texture(), sky });
  const plumes = [-15, -13].map((y) => emitters.add({ kind: 'smoke', position: [0, y, 0] }).object);
  const areLit = () => {
    emitters.update();
    return plumes.map(({ daylight }) => daylight > 0.4);
  };
  expect(areLit()).toEqual([false, false]);

  world.edit({ op: 'dig', shape: 'capsule', from: [0, -12, 0], to: [0, 0, 0], radius: 2 });
  expect([areLit(), areLit()]).toEqual([
    [true, false],
    [true, true],
  ]);
});
