import { cut } from '../../schema/matching.ts';
import { enter } from '../cause/cause.ts';
import { likeOf } from '../cause/likeness.ts';
import { finishTask, hold, type Task } from '../cause/work.ts';
import { native } from '../native.ts';
import type { Patches } from '../patch.ts';
import { report } from '../report.ts';

export const pageUrl = (): string => cut(location.href, 4096);

/** Nothing fires when there is no entry to go to, so only a step that is sure to happen is waited for at length. */
const WAIT_MS = { sure: 3000, unsure: 500 };
/** How late a step may come after that, and still be taken for its cause's. */
const LATE_MS = 5000;

/** Browsers disagree on whether `hashchange` fires when the path changes too. */
const OTHER_PAGE_MS = 30;

let traversal: Task | undefined;

/** Enters the cause that asked for the history step which the browser is now taking. */
export function resumeTraversal(): void {
  if (traversal && native.now() < (traversal.dueAt ?? 0) + LATE_MS) enter(traversal.cause);
  finishTask(traversal);
  traversal = undefined;
}

function awaitTraversal(steps: number): void {
  const { navigation } = window as Partial<Window>;
  const isSure = navigation?.entries()[(navigation.currentEntry?.index ?? NaN) + steps] !== undefined;
  finishTask(traversal);
  traversal = hold('a history step', isSure ? WAIT_MS.sure : WAIT_MS.unsure);
}

export function observeRoute(patches: Patches): void {
  let url = pageUrl();
  let hashChange: Task | undefined;

  function onChange(via: string): void {
    if (pageUrl() === url) return;
    url = pageUrl();
    report({ type: 'route.changed', data: { url, via } }, likeOf(`route ${url}`));
  }

  for (const method of ['pushState', 'replaceState'] as const)
    patches.method(History.prototype, method, (call) => {
      call();
      onChange(method);
    });
  for (const method of ['back', 'forward', 'go'] as const)
    patches.method(History.prototype, method, (call, [steps]) => {
      awaitTraversal({ back: -1, forward: 1, go: Number(steps ?? 0) }[method]);
      call();
    });

  // A change of fragment takes effect at once, and `hashchange` follows in a later task.
  patches.listen(window, 'popstate', () => {
    resumeTraversal();
    const [[pageBefore, hashBefore], [page, hash]] = [url.split(/#(.*)/), pageUrl().split(/#(.*)/)];
    finishTask(hashChange);
    if (hash !== hashBefore) hashChange = hold('a route change', page === pageBefore ? WAIT_MS.sure : OTHER_PAGE_MS);
    onChange('popstate');
  });
  patches.listen(window, 'hashchange', () => {
    if (hashChange) enter(hashChange.cause);
    finishTask(hashChange);
    onChange('hashchange');
  });
  // Routers on the Navigation API change the entry with no call to `history`, whose own calls fire this too.
  patches.listen(window.navigation, 'navigatesuccess', () => onChange('navigation'));
}
