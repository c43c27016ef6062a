// A game server with no GPU and no meshes. It keeps a save, guards the spawn, and walks a warden around it.
import { Character, presets, type Rule, type Vec3 } from 'karst';
import { openSave, serveWorld } from 'karst/node';

const GUARDED_METRES = 6;
const TICK_SECONDS = 0.05;
const WALKING_SPEED = 1.4;

const save = await openSave(process.argv[2] ?? 'server.karst', { recipe: presets.valley, seed: 7 });
const home = save.world.spawn();
const fromHome = ([x, , z]: Vec3): number => Math.hypot(x - home[0], z - home[2]);

const rule: Rule<unknown> = ({ edit }) => {
  if (edit.op === 'fell') return true;
  if (edit.shape !== 'sphere') return 'Only spheres may be dug here.';
  return fromHome(edit.center) > GUARDED_METRES + edit.radius || 'The warden guards the spawn.';
};
const server = await serveWorld(save, { rule });
console.log(`Join at ${server.url}`);

// A character reads the field itself, so it climbs players' mounds and falls into their pits.
const warden = new Character(save.world);
let heading = 0;
const ticks = setInterval(() => {
  const [x, , z] = warden.position;
  if (fromHome(warden.position) > GUARDED_METRES) heading = Math.atan2(home[2] - z, home[0] - x) + 0.6;
  const facing: Vec3 = [Math.cos(heading), 0, Math.sin(heading)];
  warden.step(TICK_SECONDS, { velocity: [WALKING_SPEED * facing[0], 0, WALKING_SPEED * facing[2]] });
  server.host.setPresence({ name: 'Warden', position: warden.position, facing });
}, 1000 * TICK_SECONDS);

process.once('SIGINT', async () => {
  clearInterval(ticks);
  await server.close();
  await save.close();
});
