// A form navigates in a later task than its submission, and in Firefox so does a link.
import { currentCause, enter } from '../cause/cause.ts';
import { finishTask, startTask, type Task } from '../cause/work.ts';
import { isGecko } from '../input/gecko.ts';
import { native, nextTask } from '../native.ts';
import type { Patches, Realm } from '../patch.ts';

/** How long after a form's submission or a link's click the browser may take to start navigating. */
const START_WAIT_MS = 200;

let submission: Task | undefined;

/** Enters the cause that asked for the navigation which the browser is now starting. */
export function resumeSubmission(): void {
  if (submission) enter(submission.cause);
}

function onSubmit(isCancelled: () => boolean, what = 'a form submission'): void {
  const task = startTask({ cause: currentCause(), what });
  submission = task;
  const finish = () => {
    finishTask(task);
    if (submission === task) submission = undefined;
  };
  nextTask(() => (isCancelled() ? finish() : native.setTimeout(finish, START_WAIT_MS)));
}

export const linkOf = (event: Event) =>
  event.composedPath().find((node) => (node as Partial<Element>).matches?.('a[href],area[href]')) as
    | HTMLAnchorElement
    | undefined;

export function trackSubmissions(realm: Realm, patches: Patches): void {
  patches.listen(realm, 'submit', (event) =>
    onSubmit(() => event.defaultPrevented || (event.target as HTMLFormElement).getAttribute('method') === 'dialog'),
  );
  if (isGecko)
    patches.listen(realm, 'click', (event) => linkOf(event) && onSubmit(() => event.defaultPrevented, 'a link'));
  patches.method(realm.HTMLFormElement.prototype, 'submit', (call) => {
    onSubmit(() => false);
    call();
  });
}
