// Dialogs, popups and downloads: the ways in which a page reaches outside itself.
import { currentCause } from '../cause/cause.ts';
import { namesSecret } from '../dom/fields.ts';
import { safely } from '../native.ts';
import { absoluteUrl, shortUrl } from '../network/request.ts';
import type { Patches, Realm } from '../patch.ts';
import { report } from '../report.ts';
import { noteSecret } from '../secrets.ts';
import { toText } from '../values.ts';

let instruction: string | undefined;
let popups: Window[] = [];

/** How the current action wants its dialogs answered. With none, they are dismissed. */
export function answerDialogsWith(answer: string | undefined): void {
  instruction = answer;
}

export const hasOpenPopup = (): boolean => (popups = popups.filter((popup) => !popup.closed)).length > 0;

export function observeDialogs(realm: Realm, patches: Patches, isAgentDriving: () => boolean): void {
  for (const kind of ['alert', 'confirm', 'prompt'] as const) {
    patches.method(realm, kind, (call, args: unknown[]) => {
      const isAccepted = instruction !== undefined && instruction !== 'dismiss';
      const typed = instruction === 'accept' ? toText(args[1] ?? '') : instruction;
      const answers = { alert: undefined, confirm: isAccepted, prompt: isAccepted ? typed : null };
      // A person who is using the app answers their own dialogs.
      const answer = currentCause().chain.isAction || isAgentDriving() ? answers[kind] : call();
      if (typeof answer === 'string' && namesSecret(toText(args[0] ?? ''))) noteSecret(answer);
      const outcome = answer === false || answer === null ? 'dismissed' : 'accepted';
      report({ type: 'dialog.opened', data: { kind, message: toText(args[0] ?? ''), answer: outcome } });
      return answer;
    });
  }

  const reportPopup = (url: string | URL) =>
    report({ type: 'popup.opened', data: { url: shortUrl(absoluteUrl(realm, url)) } });
  patches.method(realm, 'open', (call, [url = 'about:blank', target]) => {
    const popup = call();
    if (['_self', '_top', '_parent'].includes(target ?? '')) return popup;
    reportPopup(url);
    if (popup) popups.push(popup);
    return popup;
  });

  function reportLink(link: HTMLAnchorElement): void {
    const name = link.download || link.pathname.split('/').at(-1) || 'download';
    if (link.hasAttribute('download')) report({ type: 'download.started', data: { name: toText(name, 300) } });
    else if (link.target === '_blank') reportPopup(link.href);
  }
  const isLink = (node: unknown): node is HTMLAnchorElement =>
    node instanceof realm.HTMLAnchorElement && node.href !== '';
  patches.listen(realm, 'click', (event) => {
    const link = event.composedPath().find(isLink);
    // The app's handlers have yet to run, and may prevent the default.
    if (link)
      realm.addEventListener('click', (later) => later === event && !event.defaultPrevented && reportLink(link), {
        once: true,
      });
  });
  // A link that is not in the document sends no event to the window; most scripted downloads use one.
  const onDetached = (call: () => unknown, args: unknown[], node: Node) => {
    const result = call();
    const isClick = args.length === 0 || (args[0] as Event).type === 'click';
    if (isClick && isLink(node) && !node.isConnected) safely(() => reportLink(node));
    return result;
  };
  patches.method(realm.HTMLElement.prototype, 'click', onDetached);
  const { prototype } = realm.HTMLAnchorElement;
  Object.defineProperty(prototype, 'dispatchEvent', {
    value: prototype.dispatchEvent,
    configurable: true,
    writable: true,
  });
  patches.method(prototype, 'dispatchEvent', onDetached);
  patches.onStop(() => Reflect.deleteProperty(prototype, 'dispatchEvent'));
}
