// How a request for a document ends, in the page or in a frame.
import type { DeadEnd } from '../../schema/wire.ts';
import { native, pause, safely } from '../native.ts';
import { tagsOfDocument } from '../network/backend-tags.ts';
import type { OpenRequest, Outcome } from '../network/request.ts';
import { report } from '../report.ts';

const FIRST_ASK_MS = 100;

// Taken before the wrappers, which would count this read as the app's.
const { json: readJson } = Response.prototype;

let deadEndsUrl: string | undefined;

export function setDeadEndsUrl(url: string | undefined): void {
  deadEndsUrl = url;
}

export const loadsDocument = ({ destination, downloadRequest }: NavigateEvent): boolean =>
  !destination.sameDocument && downloadRequest === null && /^(https?|file|tauri|app):/.test(destination.url);

/** How the document that a window now shows was answered. Another origin's does not tell. */
export function outcomeOfDocument(view: Window): Outcome {
  const timing = safely(() => view.performance.getEntriesByType('navigation')[0] as PerformanceNavigationTiming);
  const status = timing?.responseStatus || undefined;
  return { status, ok: status === undefined ? undefined : status < 400, backend: tagsOfDocument(timing) };
}

/** The browser says nothing when an answer turns out to be a download or to have no content, but the dev server has seen it. */
export async function awaitDeadEnd(
  request: OpenRequest,
  { url, askedAt }: { url: string; askedAt: number },
  isPending: () => boolean,
  onDeadEnd: () => void,
): Promise<void> {
  if (!deadEndsUrl || !url.startsWith(`${location.origin}/`)) return;
  const question = `${deadEndsUrl}?${new URLSearchParams({ url, since: String(askedAt) }).toString()}`;
  for (let waitMs = FIRST_ASK_MS; ; waitMs *= 1.2) {
    await pause(waitMs);
    if (!isPending()) return;
    const answer = native.fetch(question).then((response) => readJson.call(response) as Promise<DeadEnd | null>);
    const deadEnd = await answer.catch(() => null);
    if (!deadEnd || !isPending()) continue;
    const { status, download } = deadEnd;
    request.end({ status, ok: true });
    if (download) report({ type: 'download.started', data: { name: download } }, false, request.continuation());
    return onDeadEnd();
  }
}
