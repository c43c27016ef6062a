// Flies one view with the defaults, and prints its memory as JSON.
import { createHeadlessRenderer } from '../../dist/node/index.js';
import { createFlight, fly } from './flight.js';
import { open, routeOver } from './valley.js';

const world = open();
const { along } = routeOver(world);
const headless = await createHeadlessRenderer({ width: 64, height: 36, reversedDepthBuffer: true });
const baseline = process.memoryUsage.rss();
const flight = createFlight(headless, world, {});
console.log(JSON.stringify(await fly(flight, along, baseline)));
flight.view.dispose();
await headless.dispose();
