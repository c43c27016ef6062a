// Under `karst view` of a recipe, the server tells of each save.
import type { StudioLaunch } from 'karst/node';
import { isSameRecipe } from '../shelf.ts';
import type { Studio } from '../studio.ts';
import { clearMessage, showMessage } from '../ui/messages.ts';
import { untuned } from './labels.ts';

const RETRY_MS = 2000;

export function followRevisions(launch: StudioLaunch, studio: Studio): void {
  if (launch.revision === undefined) return;
  let last = launch;
  let fetching = Promise.resolve();

  async function catchUp(revision: string): Promise<void> {
    if (revision === last.revision) return;
    const before = last;
    last = await (await fetch('launch.json')).json();
    const { world: label = '', recipe, mistake } = last;
    if (mistake !== undefined) showMessage(mistake);
    else if (before.mistake !== undefined) clearMessage();
    // A save that mends a mistake, and changes nothing else, leaves what has been tuned alone.
    const isNews = [before.recipe, studio.shelf.find(label)].some((known) => !isSameRecipe(known, recipe));
    if (!recipe || !isNews) return;
    const keepsCamera = untuned(studio.label ?? '') === label;
    // A mistake may come while this one is being built, and outlasts it.
    void studio
      .showRecipe(recipe, { label, keepsCamera })
      .then(() => last.mistake && showMessage(last.mistake));
  }

  function connect(): void {
    const socket = new WebSocket(location.origin.replace('http', 'ws'));
    socket.onmessage = ({ data }) => {
      fetching = fetching.then(() => catchUp(data)).catch(() => socket.close());
    };
    socket.onclose = () => setTimeout(connect, RETRY_MS);
  }

  if (launch.mistake !== undefined) showMessage(launch.mistake);
  connect();
}
