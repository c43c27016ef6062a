// The worker that draws the map and looks for places, in its own copy of the world.
import { expose } from 'comlink';
import { type Edit, openWorld, type Recipe, type World } from 'karst';
import { placeNear } from './footing.ts';
import { drawSheet } from './sheet.ts';
import { sightsAround } from './sights.ts';
import { viewpointOf } from './viewpoint.ts';

let world: World;

const inWorld =
  <Rest extends unknown[], Answer>(job: (world: World, ...rest: Rest) => Answer) =>
  (...rest: Rest): Answer =>
    job(world, ...rest);

const jobs = {
  open(recipe: Recipe, seed: string): void {
    world = openWorld(recipe, { seed });
  },
  /** Keeps the oldest `kept` edits, and then makes more. */
  catchUp(kept: number, added: Edit[]): void {
    while (world.editCount > kept) world.undo();
    for (const edit of added) world.edit(edit);
  },
  drawSheet: inWorld(drawSheet),
  sightsAround: inWorld(sightsAround),
  placeNear: inWorld(placeNear),
  viewpointOf: inWorld(viewpointOf),
};

export type Jobs = typeof jobs;

expose(jobs);
