import { type ClientStatus, type CoopError, joinWorld } from 'karst';
import { showMessage, showNotice } from '../ui/messages.ts';
import type { Session } from './session.ts';

/** Joins the host that served the page. The address's query may hold its token. */
export async function joinSharedWorld(label: string): Promise<Session> {
  const url = new URL(location.href);
  url.protocol = url.protocol.replace('http', 'ws');
  url.hash = '';
  const client = await joinWorld(() => new WebSocket(url), {
    onStatus: tellStatus,
    onRefused: ({ isUndo, reason }) => isUndo || showNotice(`That edit was taken back: ${reason}.`),
  });
  return {
    world: client.world,
    name: `${label}, seed ${client.world.seed}, shared`,
    others: client.players,
    get status() {
      const { status, players, pendingCount } = client;
      const text = {
        connected: players.size > 0 ? `${players.size + 1} players` : 'Connected',
        reconnecting: pendingCount > 0 ? `Reconnecting, with ${pendingCount} unsent…` : 'Reconnecting…',
        closed: 'Disconnected',
      }[status];
      return { text, isTroubled: status !== 'connected' };
    },
    get isAtRisk() {
      return client.pendingCount > 0;
    },
    edit: (edit) => void client.edit(edit),
    async undo() {
      const outcome = await client.undo();
      if (!outcome.ok) showNotice(`Cannot undo: ${outcome.reason}.`);
    },
    setPresence: (presence) => client.setPresence(presence),
  };
}

function tellStatus(status: ClientStatus, error?: CoopError): void {
  if (status === 'reconnecting')
    showNotice('The connection was lost. Your edits will be sent when it is back.');
  else if (status === 'connected') showNotice('Connected again.');
  else
    showMessage(`You are no longer in the shared world: ${error?.message}.`, {
      'Join again': () => location.reload(),
    });
}
