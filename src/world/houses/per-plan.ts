import { KarstError, show } from '../../math/error.ts';
import { suggest } from '../../math/suggest.ts';
import { HOUSE_PLANS, type PlanName } from './blueprints.ts';
import { LAYOUTS, type Layout } from './layout.ts';

/** Makes something of a plan the first time that it is asked for. */
export function perPlan<T>(make: (layout: Layout, name: PlanName) => T): (name: PlanName) => T {
  const made = new Map<PlanName, T>();
  return (name) => {
    if (!HOUSE_PLANS.includes(name)) {
      throw new KarstError(`there is no house plan ${show(name)}; ${suggest(String(name), HOUSE_PLANS)}`);
    }
    if (!made.has(name)) made.set(name, make(LAYOUTS[name], name));
    return made.get(name) as T;
  };
}
