// Most settings allow far more than is ever wanted, so a slider covers only the part that is near its value.
import type { FolderApi, SliderInputBindingApi } from 'tweakpane';
import type { Data, Schema } from './schema.ts';
import { ignoreScrolling } from './swipes.ts';

/** A slider reaches this many times its value, or its default. */
const REACH = 2.5;
/** The reach for a setting that has only zero to go by, as a share of its limit. */
const BLIND_REACH = 0.05;
/** A slider this much wider than its reach is still fine enough. */
const SLACK = 4;

interface Ends {
  readonly min: number;
  readonly max: number;
}

/** Any allowed number can be typed. A value at the slider's end, or past it, moves that end. */
export function addNumber(
  folder: FolderApi,
  holder: Data,
  key: string,
  schema: Schema,
  label: string,
): SliderInputBindingApi {
  const limits = { min: schema.minimum ?? 0, max: schema.maximum ?? 1 };
  const endsNow = (): Ends => endsAround(holder[key] as number, Number(schema.default) || 0, limits);
  const step = schema.type === 'integer' ? 1 : undefined;
  const grain = step ?? 10 ** -decimalsOf(endsNow());
  const format = (value: number): string => String(Number(value.toPrecision(7)));
  const settings = { label, ...limits, step, format, keyScale: grain, pointerScale: grain };
  const slider = folder.addBinding(holder, key, settings) as SliderInputBindingApi;
  Object.assign(slider, endsNow());
  ignoreScrolling(slider.element.querySelector('.tp-sldv_t') as HTMLElement);

  // Tweakpane would hold what is typed to the slider's ends.
  slider.element.addEventListener('change', () => Object.assign(slider, limits), { capture: true });
  slider.element.addEventListener('change', () => Object.assign(slider, endsNow()));
  let isDragged = false;
  return slider.on('change', ({ value, last }) => {
    isDragged ||= !last;
    if (isDragged)
      holder[key] = Math.min(Math.max(Number(value.toFixed(decimalsOf(slider))), limits.min), limits.max);
    if (!last) return;
    if (value <= slider.min || value >= slider.max) Object.assign(slider, endsNow());
    isDragged = false;
    slider.refresh();
  });
}

function endsAround(value: number, usual: number, { min, max }: Ends): Ends {
  const size = Math.max(Math.abs(value), Math.abs(usual));
  const reach = size > 0 ? REACH * size : Math.max(BLIND_REACH * max, 1);
  return max - min <= SLACK * reach
    ? { min, max }
    : { min: Math.max(min, -reach), max: Math.min(max, reach) };
}

/** A pixel is worth about a hundredth of a slider, and more digits would only clutter the recipe. */
const decimalsOf = ({ min, max }: Ends): number => Math.max(2 - Math.floor(Math.log10(max - min)), 0);
