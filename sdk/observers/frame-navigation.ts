// A navigation of a same-origin frame is a request, which lasts until the frame has loaded.
import { currentCause, enter } from '../cause/cause.ts';
import { native, nextTask, pause, safely } from '../native.ts';
import { bodyText } from '../network/bodies.ts';
import { absoluteUrl, beginRequest, type Outcome } from '../network/request.ts';
import type { Patches, Realm } from '../patch.ts';
import { awaitDeadEnd, loadsDocument, outcomeOfDocument } from './documents.ts';
import { linkOf, resumeSubmission } from './submissions.ts';

const CHECK_EVERY_MS = 100;

const cancellers = new WeakMap<Element, () => void>();
const cancel = (frame: Element) => cancellers.get(frame)?.();

async function follow(frame: HTMLIFrameElement, url: string, askedAt: number, posted?: FormData | null): Promise<void> {
  cancel(frame);
  const view = frame.contentWindow as Window;
  const request = beginRequest({ method: posted ? 'POST' : 'GET', url, via: 'document', body: bodyText(posted) });
  let isPending = true;
  function end(outcome: Outcome = { cancelled: true }): void {
    isPending = false;
    frame.removeEventListener('load', onLoad, true);
    request.end(outcome);
  }
  function onLoad(): void {
    const outcome = outcomeOfDocument(view);
    end(outcome);
    request.resume(outcome.ok === false);
  }
  frame.addEventListener('load', onLoad, true);
  cancellers.set(frame, end);
  void awaitDeadEnd(request, { url, askedAt }, () => isPending, end);
  // Nothing fires when a frame is taken out of the page.
  while (isPending && !view.closed) await pause(CHECK_EVERY_MS);
  end();
}

/** A frame that has never loaded anything fires no `navigate`, so it is followed from the link or form that names it. */
function watchEmptyTargets(realm: Realm, patches: Patches): void {
  const emptyFrame = (name: string | null | undefined) =>
    [...(name ? realm.document.getElementsByName(name) : [])].find(
      (frame) => (frame as HTMLIFrameElement).contentDocument?.URL === 'about:blank',
    ) as HTMLIFrameElement | undefined;

  patches.listen(realm, 'click', (event) => {
    const link = linkOf(event);
    const frame = emptyFrame(link?.target);
    if (!link || !frame || link.hasAttribute('download') || !link.href.startsWith('http')) return;
    const [cause, askedAt] = [currentCause(), native.dateNow()];
    nextTask(() => {
      if (event.defaultPrevented) return;
      enter(cause);
      void follow(frame, link.href, askedAt);
    });
  });

  let fields: FormData | undefined;
  patches.listen<FormDataEvent>(realm, 'formdata', ({ formData }) => (fields = formData));
  function onSent(form: Element, askedAt: number, submitter?: Element | null): void {
    const setting = (name: string) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? '';
    const frame = emptyFrame(setting('target'));
    const url = safely(() => new URL(absoluteUrl(realm, setting('action'))));
    if (!frame || !fields || !url?.protocol.startsWith('http')) return;
    const isPost = /^post$/i.test(setting('method'));
    if (!isPost) url.search = new URLSearchParams(fields as unknown as string[][]).toString();
    resumeSubmission();
    void follow(frame, url.href, askedAt, isPost ? fields : undefined);
  }
  patches.listen<SubmitEvent>(realm, 'submit', (event) => {
    const [form, askedAt] = [event.target as Element, native.dateNow()];
    nextTask(() => event.defaultPrevented || onSent(form, askedAt, event.submitter));
  });
  patches.method(realm.HTMLFormElement.prototype, 'submit', (call, _args, form) => {
    const askedAt = native.dateNow();
    call();
    onSent(form, askedAt);
  });
}

export function observeFrameNavigation(realm: Realm, patches: Patches): void {
  watchEmptyTargets(realm, patches);
  // The page's own window may be a frame too, and its navigations are departures.
  const frame = realm !== globalThis && (realm.frameElement as HTMLIFrameElement | null);
  if (!frame) return;
  patches.listen<NavigateEvent>(realm.navigation, 'navigate', (event) => {
    if (!loadsDocument(event)) return;
    resumeSubmission();
    void follow(frame, event.destination.url, native.dateNow(), event.formData);
  });
  patches.listen(realm.navigation, 'navigatesuccess navigateerror', () => cancel(frame));
}
