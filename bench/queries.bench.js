import { Character, openWorld, presets } from 'karst';
import { median, percentile, race, time } from './support/measure.js';
import { unitOfWork } from './support/simplex.js';

const FRAME = 1 / 60;

/** Each call runs a frame round a circle that drifts, so that new ground keeps coming. */
function runner(world, position, drift) {
  const character = new Character(world, { position });
  let frame = 0;
  return () => {
    if (++frame % 1800 === 0) character.teleport(position);
    const turn = frame / 97;
    character.step(FRAME, { velocity: [5 * Math.cos(turn) + drift, 0, 5 * Math.sin(turn)] });
  };
}

export default function bench() {
  const world = openWorld(presets.valley, { seed: 'mossy-hollow' });
  const feet = world.spawn();
  const eye = [feet[0], feet[1] + 1.7, feet[2]];
  const [forest, room, cave] = ['forest', 'room', 'cave'].map(
    (shot) => world.groundBelow(world.shot(shot).from).point,
  );
  const heading = (n) => [Math.cos(n), 0.15 * Math.sin(7 * n), Math.sin(n)];
  const resting = new Character(world);
  const [roamer, rambler] = [0, 1].map(() => new Character(world, { position: forest }));
  const ms = race(
    {
      unit: unitOfWork,
      ray: (n) => world.raycast(eye, heading(n), 100),
      caveRay: (n) => world.raycast([cave[0], cave[1] + 1.7, cave[2]], heading(n), 100),
      below: (n) =>
        world.groundBelow([eye[0] + 50 * Math.cos(n), eye[1] + 20, eye[2] + 50 * Math.sin(3 * n)]),
      sweep: (n) =>
        world.sweepCapsule({ from: eye, to: [eye[0], eye[1] + 1, eye[2]], radius: 0.3 }, heading(n), 10),
      onward: () => roamer.step(FRAME, { velocity: [4, 0, 3] }),
      room: runner(world, room, 0),
      cave: runner(world, cave, 1),
      rest: () => resting.step(FRAME),
    },
    { rounds: 41 },
  );
  const steps = Array.from({ length: 6000 }, () => time(() => rambler.step(FRAME, { velocity: [-3, 0, 4] })));
  const elsewhere = Array.from({ length: 600 }, (_, n) => {
    const [x, z] = [feet[0] + 400 * Math.sin(1.7 * n), feet[2] + 400 * Math.sin(2.9 * n)];
    const origin = [x, world.ground.heightAt(x, z) + 1.7, z];
    return time(() => world.raycast(origin, heading(n), 100));
  });
  const row = (measure, spent, target = '') => ({
    measure,
    units: +(spent / ms.unit).toPrecision(2),
    target,
  });
  return [
    row('a 100 m ray, from where a player stands', ms.ray, 0.05),
    row('the same, in a cave', ms.caveRay, 0.05),
    row('the same, each from a new place', median(elsewhere), 0.05),
    row('groundBelow, from 20 m up', ms.below),
    row('a 10 m capsule sweep', ms.sweep),
    row('a controller step, running through a forest', ms.onward, 0.02),
    row('the same, the mean over new ground', steps.reduce((sum, each) => sum + each) / steps.length, 0.02),
    row('the same, the slowest in a thousand', percentile(steps, 0.999)),
    row('a step among furniture', ms.room, 0.02),
    row('a step in a cave', ms.cave, 0.02),
    row('a step at rest', ms.rest, 0.02),
  ];
}
