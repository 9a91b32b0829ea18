// Under plain webpack no plugin of ours sees an edit, and a command could reach the page before webpack's word of it.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { watchSource } from '../../adapters/source-watcher.ts';
import type { Services } from '../daemon/services.ts';
import type { Peer } from './session.ts';

/** webpack-dev-server tells its pages of a change within a few milliseconds, unless the machine is busy. */
const ANNOUNCEMENT_MS = 250;

export type EditBarrier = (peer: Peer) => Peer;

/** Gives a peer whose messages wait, in order, while an edit is fresh. The source is watched from the first such peer on. */
export function editBarrier({ root, teardowns }: Pick<Services, 'root' | 'teardowns'>): EditBarrier {
  let announcedAt = 0;
  let isWatching = false;

  async function announcement(): Promise<void> {
    // A file event that is already due comes first.
    await nextTurn();
    const leftMs = announcedAt - performance.now();
    if (leftMs > 0) await sleep(leftMs);
  }

  return (peer) => {
    if (!isWatching) teardowns.push(watchSource(root, () => (announcedAt = performance.now() + ANNOUNCEMENT_MS)));
    isWatching = true;
    let sent = Promise.resolve();
    return {
      close: () => peer.close(),
      send(message) {
        sent = Promise.all([sent, announcement()]).then(() => peer.send(message));
      },
    };
  };
}
