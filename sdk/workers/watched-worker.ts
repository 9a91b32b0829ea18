// The creator's side of a worker that runs behind the prelude.
import { currentCause, enter, spent, unknownCause, type Cause } from '../cause/cause.ts';
import { watchTransferredPorts } from '../cause/far-ports.ts';
import { finishTask, requestLull, startTask, type Task } from '../cause/work.ts';
import { safely } from '../native.ts';
import { currentMocks, onMocksChange } from '../network/mocks.ts';
import { report } from '../report.ts';
import { controlIn, earlyChainId, wrapControl, type CauseBridge, type Control } from './protocol.ts';

export interface WatchedWorker {
  beforePost(post: (message: unknown) => void): void;
  afterPost(): void;
  end(): void;
}

// Taken before the wrappers. In some browsers a worker cannot start another.
const postMessage = globalThis.Worker?.prototype.postMessage as (message: unknown) => void;

/** The workers that run without the prelude, and those that have started such a one. */
const unseen = new Set<object>();

export const hasUnseenWorker = (): boolean => unseen.size > 0;

export function noteUnseenWorker<T extends object>(worker: T): T {
  // In a worker, the next lull tells its creator.
  if (!unseen.has(worker)) requestLull();
  unseen.add(worker);
  return worker;
}

/** `link` is missing for a worker that has no prelude. */
export function watchWorker(worker: Worker, bridge: CauseBridge, link: string | undefined): WatchedWorker {
  const live = startTask({ cause: spent(unknownCause), what: 'a worker' });
  let work: Task[] = link ? [startTask({ cause: currentCause(), what: 'a worker that is starting' })] : [];
  let unreceived: Task[] = [];
  let received = 0;
  let phase: 'starting' | 'linked' | 'unseen' | 'ended' = 'starting';
  let nextCause: Cause | undefined;
  const sendMocks = () => phase === 'linked' && postMessage.call(worker, wrapControl({ mocks: currentMocks() }));
  const stopMocks = onMocksChange(sendMocks);

  function settle(next: 'unseen' | 'ended'): void {
    stopMocks();
    if (next === 'unseen') noteUnseenWorker(worker);
    else unseen.delete(worker);
    phase = next;
    [...work, ...unreceived, ...(next === 'ended' ? [live] : [])].forEach(finishTask);
    [work, unreceived] = [[], []];
  }

  function onControl({ cause, event, like, status }: Control): void {
    if (phase === 'starting') {
      phase = 'linked';
      sendMocks();
    }
    if (event && cause) report(event, like, bridge.unpack(cause));
    else if (cause) nextCause = bridge.unpack(cause);
    if (!status || phase !== 'linked') return;
    [...work, ...unreceived.splice(0, status.received - received)].forEach(finishTask);
    received = status.received;
    work = status.work.map((task) => startTask({ ...task, cause: bridge.unpack(task.cause) }));
    if (status.hasUnseen) noteUnseenWorker(worker);
    else unseen.delete(worker);
    if (status.isClosing) settle('ended');
  }

  worker.addEventListener('message', (event) => {
    const control = controlIn(event);
    if (control) {
      event.stopImmediatePropagation();
      return safely(() => onControl(control));
    }
    // The prelude speaks first, so here it has failed to load.
    if (phase === 'starting') settle('unseen');
    watchTransferredPorts(event);
    enter(nextCause ?? unknownCause);
    nextCause = undefined;
  });
  worker.addEventListener('error', () => phase === 'starting' && settle('ended'));
  if (!link) settle('unseen');

  return {
    beforePost: (post) => phase === 'linked' && post(wrapControl({ cause: bridge.pack(currentCause()) })),
    afterPost() {
      if (link && phase === 'starting') bridge.alias(earlyChainId(link, unreceived.length), currentCause().chain);
      if (phase === 'starting' || phase === 'linked')
        unreceived.push(startTask({ cause: currentCause(), what: 'a worker task' }));
    },
    end: () => settle('ended'),
  };
}
