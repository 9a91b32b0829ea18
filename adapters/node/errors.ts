import { subscribe } from 'node:diagnostics_channel';
import { formatWithOptions, stripVTControlCharacters, types } from 'node:util';
import type { BackendNote } from '../../schema/backend.ts';
import { cut, isRecord } from '../../schema/matching.ts';
import { watcherOf, watchProcessEvents } from './hooks.ts';
import type { Sources } from './sources.ts';
import type { Traces } from './traces.ts';

const TEXT_CHARS = 2000;
const STACK_LINES = /\n\s+at .*/g;
/** Node's fetch rejects with a TypeError when the network fails. */
const PROGRAMMING_ERROR = /\b(TypeError|ReferenceError|RangeError)( \[\w+\])?: (?!fetch failed|terminated)/;
/** A dev proxy's complaint has a stack, but no code of the app has failed. */
const PROXY_ERROR = /\bproxy error\b|Failed to proxy|\[HPM\]/;
/** Node prints its own warnings through `console.error`. */
const WARNING = /^\(node:\d+\) /;
const PINO_ERROR_LEVEL = 50;

type Note = (kind: BackendNote['kind'], args: unknown[]) => void;

const isError = (value: unknown): value is Error => types.isNativeError(value) || value instanceof Error;
const format = (args: unknown[]) => formatWithOptions({ depth: 2, breakLength: Infinity }, ...args);

/** A refused connection has no message, only a code; and fetch hides the reason in `cause`. */
export function describeError(error: unknown, depth = 0): string {
  if (!isError(error)) return format([error]);
  const text = `${error.name}: ${error.message || String((error as NodeJS.ErrnoException).code ?? '')}`;
  return error.cause === undefined || depth > 1 ? text : `${text} (${describeError(error.cause, depth + 1)})`;
}

export function noteOf(kind: BackendNote['kind'], args: unknown[], sources: Sources): BackendNote | undefined {
  const error = args.find(isError);
  const printed = stripVTControlCharacters(format(args.map((arg) => (isError(arg) ? describeError(arg) : arg))));
  const text = printed.replace(STACK_LINES, '').trim();
  if (WARNING.test(text)) return undefined;
  const stack = error?.stack ?? (printed.search(STACK_LINES) < 0 ? undefined : printed);
  const exception = stack !== undefined && !PROXY_ERROR.test(text);
  return {
    kind,
    text: cut(text, TEXT_CHARS),
    source: sources.ofStack(stack ?? '') ?? (kind === 'logged' ? sources.ofCaller() : undefined),
    exception: exception || undefined,
    programmingError: (exception && PROGRAMMING_ERROR.test(error ? describeError(error, 2) : text)) || undefined,
  };
}

/** Returns the function that starts observing, for when there is a daemon. */
export function prepareErrors(traces: Traces, sources: Sources): () => void {
  const note: Note = (kind, args) => traces.note(() => noteOf(kind, args, sources));
  const watchLogs = watcherOf((args) => note('logged', args));
  // Now, for loggers that capture it as they load; and again later, for those that replace it.
  console.error = watchLogs(console.error);
  return () => {
    console.error = watchLogs(console.error);
    observeErrors(note);
  };
}

function observeErrors(note: Note): void {
  // A listener for rejections would keep the process from crashing as it does without Reticle.
  watchProcessEvents(
    watcherOf(([event, error, origin]) => {
      const isUncaught = event === 'uncaughtExceptionMonitor' && origin !== 'unhandledRejection';
      if (isUncaught || event === 'unhandledRejection') note('uncaught', [error]);
    }),
  );
  for (const handler of ['fastify.request.handler', 'express.router.request'])
    subscribe(`tracing:${handler}:error`, (message) => note('thrown', [(message as { error: unknown }).error]));
  subscribe('tracing:pino_asJson:start', (message) => {
    const [fields, text, level] = (message as { arguments: [unknown, unknown, number] }).arguments;
    if (level < PINO_ERROR_LEVEL) return;
    const error = isRecord(fields) ? (fields.err ?? fields.error) : undefined;
    const isRepeated = isError(error) && error.message === text;
    note(
      'logged',
      [isRepeated ? undefined : text, error].filter((part) => part !== undefined),
    );
  });
}
