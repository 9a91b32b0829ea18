import { LIMITS } from '../../schema/constants.ts';
import { cut } from '../../schema/matching.ts';
import type { ConsoleLevel } from '../../schema/predicates.ts';
import { currentCause, lingeringCause } from '../cause/cause.ts';
import { likeOf } from '../cause/likeness.ts';
import { recentActionCause } from '../cause/work.ts';
import { safely } from '../native.ts';
import { networkErrors } from '../network/request.ts';
import type { Patches, Realm } from '../patch.ts';
import { report } from '../report.ts';
import { isError, toText } from '../values.ts';

const LEVELS: ConsoleLevel[] = ['error', 'warn', 'info', 'log', 'debug'];
/** Browsers reject a failed fetch with a TypeError, each in its own words. */
const PROGRAMMING_ERROR =
  /\b(TypeError|ReferenceError|RangeError): (?!Failed to fetch|NetworkError|Load failed|network error)/;
const DEV_SERVER_CHATTER = /^\[(vite|HMR|Fast Refresh|webpack-dev-server)\]/;

/** The line as a console shows it, with its `%s` and the like filled in. */
function format([first, ...rest]: unknown[]): string {
  const fill = (specifier: string) => {
    if (rest.length === 0) return specifier;
    const value = rest.shift();
    return specifier === '%c' ? '' : toText(value);
  };
  const head = typeof first === 'string' && rest.length > 0 ? first.replace(/%[sdifoOc]/g, fill) : toText(first);
  return cut([head, ...rest.map((value) => toText(value))].join(' '), LIMITS.textChars);
}

function reportLog(level: ConsoleLevel, args: unknown[]): void {
  const text = args.length > 0 ? format(args) : '';
  if (level !== 'error' && DEV_SERVER_CHATTER.test(text)) return;
  const error = args.find(isError);
  const isSerious = level === 'error' || level === 'warn';
  const programmingError = error
    ? !networkErrors.has(error) && PROGRAMMING_ERROR.test(toText(error))
    : level === 'error' && PROGRAMMING_ERROR.test(text);
  const stack = error?.stack ?? (isSerious ? new Error().stack : undefined);
  const data = { level, text, stack: stack && cut(stack, 4000), programmingError: programmingError || undefined };
  report({ type: 'console.logged', data }, likeOf(text));
}

export function observeConsole(realm: Realm, patches: Patches): void {
  // Reading a logged value can run a getter that logs.
  let isReporting = false;
  function log(level: ConsoleLevel, args: unknown[]): void {
    if (isReporting) return;
    isReporting = true;
    safely(() => reportLog(level, args));
    isReporting = false;
  }
  for (const level of LEVELS)
    patches.method(realm.console, level, (call, args) => {
      log(level, args);
      call();
    });
  patches.method(realm.console, 'assert', (call, [condition, ...rest]) => {
    if (!condition) log('error', ['Assertion failed:', ...rest]);
    call();
  });
}

export function observeErrors(realm: Realm, patches: Patches): void {
  function reportUncaught(thrown: unknown, place: string | undefined, cause = currentCause()): void {
    const text = toText(thrown);
    const stack = (isError(thrown) && thrown.stack) || place;
    report({ type: 'error.uncaught', data: { text, stack: stack && cut(stack, 4000) } }, likeOf(text), cause);
  }
  patches.listen<ErrorEvent>(realm, 'error', (event) => {
    // A failed image has no message, and the ResizeObserver notice is no exception.
    if (typeof event.message !== 'string' || event.message.startsWith('ResizeObserver loop')) return;
    reportUncaught(event.error ?? event.message, `at ${event.filename}:${event.lineno}:${event.colno}`);
  });
  patches.listen<PromiseRejectionEvent>(realm, 'unhandledrejection', ({ reason }) => {
    const action = recentActionCause();
    reportUncaught(reason, undefined, action ? { ...action, borrowed: 'task' } : lingeringCause());
  });
}
