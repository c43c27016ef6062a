import { type Box, hashWorld } from '../../index.ts';
import * as parse from '../parse.ts';
import { openNamedWorld, report, type WorldFlags, worldCommand } from '../world-command.ts';

export const hashCommand = worldCommand('hash')
  .description('print a digest of densities and meshes, which is the same on every machine')
  .option('--box <x0,y0,z0,x1,y1,z1>', 'the part of the world to digest, in metres', parse.box)
  .action(async (name: string, flags: WorldFlags & { box?: Box }) => {
    const world = await openNamedWorld(name, flags);
    const hash = hashWorld(world, flags.box);
    report(flags, { hash, seed: world.seed }, hash);
  });
