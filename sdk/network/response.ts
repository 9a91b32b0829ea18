// Follows a fetched response to the end of its body.
import { cut, cutMark } from '../../schema/matching.ts';
import { enter, spent } from '../cause/cause.ts';
import { finishTask, startTask } from '../cause/work.ts';
import { safely } from '../native.ts';
import { tagsOfResponse } from './backend-tags.ts';
import { drain, isTextual, MOST_READ_CHARS } from './bodies.ts';
import { followBody, watchBody } from './body-reads.ts';
import { eventParser } from './event-stream.ts';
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
  const feed = eventParser((data) => reportMessage('message.received', url, data));
  const onChunk = (text: string) => {
    enter(cause);
    feed(text);
  };
  void drain(copy, { textual: true, onChunk, stop })
    .catch((error: unknown) => {
      const failure = failureOf(error);
      if (!failure.cancelled) request.cutOff({ ...head, ...failure });
    })
    .finally(() => finishTask(live));
}

export function watchResponse(response: Response, exchange: Exchange): void {
  const { request, end, failureOf } = exchange;
  const head = headOf(response);
  const hasFailed = head.ok === false;
  const contentType = response.headers.get('content-type');
  const textual = isTextual(contentType);
  const isEventStream = contentType?.toLowerCase().includes('text/event-stream');
  let stop: AbortController | undefined;

  // The server has answered, and giving up on the body does not take that back.
  const abandoned = { ...head, cancelled: !hasFailed || undefined };
  const endWith = (reading: Promise<string>) =>
    reading.then(
      (text) => end({ ...head, body: text || undefined }),
      (error: unknown) => {
        const failure = failureOf(error);
        end(failure.cancelled || hasFailed ? abandoned : failure);
      },
    );

  function follow(text?: Promise<string>): void {
    // The browser has taken the body in a way that no wrapper sees, as for a cache.
    if (!text && response.bodyUsed) return end({ ...head, body: cutMark(0) });
    if (text) return void endWith(text.then((whole) => cut(whole, MOST_READ_CHARS)));
    stop = new AbortController();
    if (isEventStream) return followEvents(response.clone(), head, stop.signal, exchange);
    void endWith(drain(response.clone(), { textual, onChunk: () => request.resume(hasFailed), stop: stop.signal }));
  }

  watchBody(response, {
    follow,
    onCancel() {
      end(abandoned);
      stop?.abort();
    },
  });
  // A copy costs a tenth of a small request, so the app gets two microtasks in which to ask for the text itself.
  if (isEventStream || !textual) followBody(response);
  else queueMicrotask(() => queueMicrotask(() => safely(() => followBody(response))));
}
