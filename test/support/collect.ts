import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** How many of some objects outlive a full garbage collection. */
export async function countSurvivors(objects: readonly WeakRef<object>[]): Promise<number> {
  // A weak reference holds on until the task that made or read it ends.
  await new Promise(setImmediate);
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  return objects.filter((object) => object.deref()).length;
}
