// Popups and downloads: the ways in which a page reaches outside its tab.
import { currentCause } from '../cause/cause.ts';
import { finishTask, startTask } from '../cause/work.ts';
import { nextTask } from '../native.ts';
import { absoluteUrl, shortUrl } from '../network/request.ts';
import type { Patches, Realm } from '../patch.ts';
import { report, type Report } from '../report.ts';
import { toText } from '../values.ts';
import { ownCopyOf } from './own-copy.ts';

let popups: Window[] = [];

export function hasOpenPopup(): boolean {
  popups = popups.filter((popup) => !popup.closed);
  return popups.length > 0;
}

const popupAt = (url: string): Report => ({ type: 'popup.opened', data: { url: shortUrl(url) } });

function effectOf(link: HTMLAnchorElement): Report | undefined {
  const name = link.download || link.pathname.split('/').at(-1) || 'download';
  if (link.hasAttribute('download')) return { type: 'download.started', data: { name: toText(name, 300) } };
  return link.target === '_blank' ? popupAt(link.href) : undefined;
}

export function observePopups(realm: Realm, patches: Patches): void {
  patches.method(realm, 'open', (call, [url = 'about:blank', target]) => {
    const popup = call();
    if (['_self', '_top', '_parent'].includes(target ?? '')) return popup;
    report(popupAt(absoluteUrl(realm, url)));
    if (popup) popups.push(popup);
    return popup;
  });

  const isLink = (node: unknown): node is HTMLAnchorElement =>
    node instanceof realm.HTMLAnchorElement && node.href !== '';

  patches.listen(realm, 'click', (event) => {
    const link = event.composedPath().find(isLink);
    if (!link) return;
    // The app's handlers have yet to run. They may change the link, prevent the default, or stop the event on its way up.
    const task = startTask({ cause: currentCause(), what: 'a link' });
    let effect = effectOf(link);
    link.addEventListener('click', () => (effect = effectOf(link)), { once: true });
    nextTask(() => {
      if (effect && !event.defaultPrevented) report(effect, false, task.cause);
      finishTask(task);
    });
  });

  // A link that is not in the document sends no event to the window; most scripted downloads use one.
  function onDetached(call: () => unknown, args: unknown[], node: Node): unknown {
    const result = call();
    const isClick = args.length === 0 || ((args[0] as Event).type === 'click' && result === true);
    const effect = isClick && isLink(node) && !node.isConnected && effectOf(node);
    if (effect) report(effect);
    return result;
  }
  patches.method(realm.HTMLElement.prototype, 'click', onDetached);
  ownCopyOf(realm.HTMLAnchorElement.prototype, 'dispatchEvent', patches);
  patches.method(realm.HTMLAnchorElement.prototype, 'dispatchEvent', onDetached);
}
