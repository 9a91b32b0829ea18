// Every sentence that a verdict can say. None holds text from the app.
import type { BlindSpot } from '../../schema/readings.ts';

export const REASONS = {
  blocked: [
    'A user could not reach the target, so the action was not performed.',
    'Remove what is in the way, or act on that first.',
  ],
  'failed-write': [
    'The action caused a write that failed.',
    'Fix it; if the failure is expected, name it in the claim (net with its status).',
  ],
  exception: ['The action caused an exception.', 'Fix the code at failedAt.'],
  crash: ['The program failed.', 'Fix it; if the failure is expected, name it in the claim (exit with its code).'],
  'no-start': ['The program could not be started.', 'Check the command, and that it is installed.'],
  exited: ['The program has exited, so the action was not performed.', 'Start it again.'],
  echo: ['Only the echo of what was typed matches.', 'Claim text that the program prints itself.'],
  scrollback: ['More was printed than the terminal keeps.', 'Claim the last lines, the exit code or a file.'],
  file: ['That is no readable file of at most 16 MB inside the project.', 'Claim only its path, or another file.'],
  'stale-file': ['The file is as claimed, but this run did not write it.', 'Delete it, and run the program again.'],
  'stray-fault': [
    'A fault occurred that cannot be tied to the action, nor told apart from it.',
    'See whether the action set it off.',
  ],
  'late-fault': [
    'The action caused a fault after its verdict was given.',
    'Treat the earlier yes as withdrawn, and fix the fault.',
  ],
  untrue: [
    'The claim is not true.',
    'Compare expected with evidence and nearest; reticle_observe with this since shows all that happened.',
  ],
  'no-effect': [
    'The claim is not true, and the action changed nothing.',
    'Check that the control at source has a working handler.',
  ],
  'only-background': [
    'Only background activity matches; the action did not cause it.',
    'Check that the control at source does this itself.',
  ],
  undone: ['It held for a moment and was then undone.', 'Look for a rollback with reticle_observe.'],
  unattributed: [
    'A matching event occurred, but it cannot be tied to the action.',
    'Claim something that the action causes directly.',
  ],
  unchanged: [
    'The claim holds, but nothing in it was changed by the action.',
    'Claim a consequence: a request, a signal, a state or text that is new.',
  ],
  unclaimed: ['No claim was made, and no fault was seen.', 'Send until to prove something.'],
  pending: ['Work was still pending at the timeout.', 'Call reticle_assert with a longer timeout_ms.'],
  'lost-write': [
    'The page left before a write was answered, or its status is hidden.',
    'Check the result with a read.',
  ],
  gone: [
    'The page closed, crashed, hung or went where the SDK does not run.',
    'Call reticle_session to see what is connected.',
  ],
  'compile-error': ['The code does not compile, so the page is not running it.', 'Fix the error at failedAt.'],
  edited: ['The code was edited after the action.', 'Act again on the new code.'],
  gap: [
    'Events were dropped in this window, and one of them could decide the claim.',
    'Make the app log less, and act again.',
  ],
  obscured: [
    'The value that would decide this is redacted or cut.',
    'Compare it for equality, or claim another field.',
  ],
  store: ['No such store is registered.', 'Call registerStore(name, store) from reticle/sdk.'],
  'ambiguous-store': ['Several stores have this path.', 'Name one with store.'],
  cookie: [
    'Scripts see no such cookie, but they could not see one that is HttpOnly.',
    'Claim what the cookie allows or forbids, such as the status of a request.',
  ],
  'virtual-list': ['A virtual list may hold rows that it has not rendered.', 'Reveal the row with reticle_scroll_to.'],
  'foreign-frame': [
    'A cross-origin frame may hold it.',
    'Run the SDK in that frame too, or narrow the claim with scope.',
  ],
  scope: ['The scope is a stale ref or not a valid selector.', 'Take a new snapshot.'],
  unreadable: ['The page could not read this part of the claim.', 'Check that the store or selector can be read.'],
  unsupported: ['This kind of session has no such channel.', 'Claim something that it reports.'],
  unseen: ['The request may have been made where the SDK cannot see.', 'See coverage.'],
} as const satisfies Record<string, readonly [because: string, next: string]>;

export type Reason = keyof typeof REASONS;

export const UNSEEN: Record<BlindSpot, string> = {
  'foreign-frame': 'a cross-origin frame: run the SDK in it too',
  worker: 'a worker without the prelude: serve it through a Reticle plugin',
  'service-worker': "a service worker's own requests: unregister it in development",
  popup: 'a popup: it is a session of its own',
  ipc: "IPC calls: put require('reticle/electron/preload') first in the preload script",
};

export const SCREEN_ADVICE = 'Text alone is weak proof. Add an exit or file claim.';
export const PRESENCE_ADVICE = 'Presence alone is weak proof. Add a net, state or signal claim.';
