// Follows a fetched response to the end of its body, on a copy.
import { createParser } from 'eventsource-parser';
import { enter, spent } from '../cause/cause.ts';
import { finishTask, startTask } from '../cause/work.ts';
import { tagsOfResponse } from './backend-tags.ts';
import { drain, isTextual, readWhole } from './bodies.ts';
import { isReadWhole, onBodyCancel } from './body-stream.ts';
import { reportMessage } from './messages.ts';
import type { OpenRequest, Outcome } from './request.ts';

export interface Exchange {
  request: OpenRequest;
  url: string;
  end(outcome: Outcome): void;
  failureOf(error: unknown): Outcome;
}

function headOf(response: Response): Outcome {
  const { status, statusText } = response;
  // An opaque response hides its status, so its outcome stays unknown.
  if (status === 0) return {};
  return { status, ok: status < 400, statusText: statusText || undefined, backend: tagsOfResponse(response) };
}

/** An event stream is work until it opens, and each of its events is a message. */
function followEvents(copy: Response, head: Outcome, stop: AbortSignal, exchange: Exchange): void {
  const { request, url, end, failureOf } = exchange;
  end(head);
  const cause = spent(request.continuation());
  const live = startTask({ cause, what: 'an event stream' });
  const parser = createParser({ onEvent: ({ data }) => reportMessage('message.received', url, data) });
  const onChunk = (text: string) => {
    enter(cause);
    parser.feed(text);
  };
  void drain(copy, { textual: true, onChunk, stop })
    .catch((error: unknown) => {
      const failure = failureOf(error);
      if (!failure.cancelled) request.cutOff({ ...head, ...failure });
    })
    .finally(() => finishTask(live));
}

/** Resolves when the request has ended. */
export function watchResponse(response: Response, exchange: Exchange): Promise<void> | void {
  const { request, end, failureOf } = exchange;
  const head = headOf(response);
  const hasFailed = head.ok === false;
  const contentType = response.headers.get('content-type');
  const copy = response.clone();
  const stop = new AbortController();
  onBodyCancel(response, () => {
    end({ ...head, cancelled: !hasFailed || undefined });
    stop.abort();
  });
  if (contentType?.toLowerCase().includes('text/event-stream')) return followEvents(copy, head, stop.signal, exchange);

  const textual = isTextual(contentType);
  // Reading by chunks costs a tenth of a small request, and is needed only while the app may stream or cancel the body.
  const read = () =>
    textual && isReadWhole(response)
      ? readWhole(copy)
      : drain(copy, { textual, onChunk: () => request.resume(hasFailed), stop: stop.signal });
  return afterAppHasAnswer()
    .then(read)
    .then(
      (text) => end({ ...head, body: text || undefined }),
      (error: unknown) => end(failureOf(error)),
    );
}

/** Code that awaits the fetch runs in the next microtask. */
const afterAppHasAnswer = (): Promise<void> => Promise.resolve().then();
