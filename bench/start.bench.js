// From a cold process to play in `valley` at 720p, on Dawn's null driver, which compiles no machine code. One run
// draws from the first moment, and the other awaits `ready()`. Each then tours the world.
import { figuresFrom } from './support/measure.js';

const counted = (builds) =>
  ['nodes', 'createShaderModule', 'createRenderPipeline ', 'createRenderPipelineAsync']
    .map((kind) => builds.filter((line) => line.startsWith(kind)).length)
    .join(', ');

export default function bench() {
  const runs = ['loop', 'ready'].map((way) =>
    figuresFrom('start-view.js', [way], { KARST_DAWN: 'backend=null' }),
  );
  const stages = runs[0].stages.map(({ name }, index) => [
    `${name}: ms, and CPU ms on all threads`,
    ({ stages }) => [stages[index].ms, stages[index].cpuMs].map(Math.round).join(', '),
  ]);
  return [
    ...stages,
    ['ms in the longest of those frames', ({ longestMs }) => Math.round(longestMs)],
    ['node builds, modules, blocking and asynchronous pipelines', ({ atStart }) => counted(atStart)],
    ['the same during a tour', ({ inPlay }) => counted(inPlay), '0, 0, 0, 0'],
  ].map(([measure, read, target = '']) => {
    const [loop, ready] = runs.map(read);
    return { measure, 'in a loop': loop, 'after ready()': ready, target };
  });
}
