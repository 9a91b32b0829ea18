// Follows each request that this process serves, for as long as the project's daemon is running.
import { subscribe } from 'node:diagnostics_channel';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { findRoot } from '../project.ts';
import { noteOf, prepareErrors } from './errors.ts';
import { observeOutgoing } from './outgoing.ts';
import { Reporter } from './reporter.ts';
import { Sources, type Remap } from './sources.ts';
import { Traces } from './traces.ts';

export interface Backend {
  /** Reports an error that left a handler of the current request. */
  noteThrown(error: unknown): void;
  /** Tells how to find the source of code that a bundler has compiled. */
  setRemap(remap: Remap): void;
}

const INSTANCE = Symbol.for('reticle.backend');

function start(root: string): Backend {
  const sources = new Sources(root);
  let isObserving = false;
  const reporter = new Reporter(root, (isConnected) => {
    if (!isConnected) return traces.stop();
    if (isObserving) return;
    isObserving = true;
    traces.tagResponses();
    observeErrors();
    observeOutgoing(traces, sources);
  });
  const traces = new Traces(reporter, sources);
  const observeErrors = prepareErrors(traces, sources);

  // `NODE_OPTIONS` reaches npm and every other tool too. Only a process that serves is a backend.
  subscribe('tracing:net.server.listen:asyncEnd', () => reporter.watch());
  subscribe('http.server.request.start', (message) => {
    if (!reporter.isOn && !reporter.watch()) return;
    const { request, response } = message as { request: IncomingMessage; response: ServerResponse };
    traces.begin(request, response);
  });
  return {
    noteThrown: (error) => traces.note(() => noteOf('thrown', [error], sources)),
    setRemap: (remap) => (sources.remap = remap),
  };
}

/** The process has one observer, however many copies of this module it loads. */
export function observeBackend(root?: string): Backend | undefined {
  if (process.env.NODE_ENV === 'production') return undefined;
  const shared = globalThis as { [INSTANCE]?: Backend };
  return (shared[INSTANCE] ??= start(root ?? findRoot()));
}
