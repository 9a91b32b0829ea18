// What the tools that replay have in common.
import Type, { type Static } from 'typebox';
import { RunFailure, RunOutcome, type Run } from '../../schema/flows.ts';
import { webUrl } from '../browser/load.ts';
import { loginState } from '../browser/login-state.ts';
import type { SavedFlow } from '../flows/flow-files.ts';
import { Suite, type SuiteOptions } from '../flows/suite.ts';
import { History } from '../gate/history.ts';
import { writeProjectFile } from '../history/run-history.ts';
import { adoptEnvironment } from './caller-environment.ts';
import type { Context } from './tool.ts';

export const placeFields = {
  url: Type.Optional(Type.String({ description: "The app's address. By default it is found, or the app is started." })),
  storageState: Type.Optional(Type.String({ description: "A lease's saved name, or Playwright's file." })),
};

export const ReplayResult = Type.Object({
  status: Type.Enum(['ok', 'drift', 'error']),
  /** Set where the run proves nothing either way. */
  outcome: Type.Optional(RunOutcome),
  ...Type.Partial(RunFailure).properties,
});

export const resultOf = ({ outcome, failure }: Pick<Run, 'outcome' | 'failure'>): Static<typeof ReplayResult> => ({
  status: outcome === 'passed' ? 'ok' : outcome === 'drifted' ? 'drift' : 'error',
  outcome: outcome === 'unknown' || outcome === 'unstarted' ? outcome : undefined,
  ...failure,
});

export async function withSuite<T>(
  context: Context,
  flows: SavedFlow[],
  options: Pick<SuiteOptions, 'url' | 'parallel'> & { storageState?: string },
  use: (suite: Suite) => Promise<T>,
): Promise<T> {
  const { services, sessionId, signal } = context;
  const { sessions, teardowns, root, log } = services;
  if (options.url !== undefined) webUrl(options.url);
  const named = sessionId === undefined ? undefined : sessions.get(sessionId);
  const origins = new Set(
    (named ? [named] : sessions.connected).flatMap(({ kind, status }) =>
      kind === 'page' && URL.canParse(status.url) ? new URL(status.url).origin : [],
    ),
  );
  const suite = new Suite(services, flows, {
    ...options,
    storageState: loginState(services, options.storageState),
    signal,
    env: adoptEnvironment(context),
    likelyUrl: origins.size === 1 ? [...origins][0] : undefined,
    window: named?.kind === 'desktop' ? named : undefined,
  });
  const close = () => suite.close();
  teardowns.push(close);
  try {
    return await use(suite);
  } finally {
    teardowns.splice(teardowns.indexOf(close), 1);
    await Promise.all([close(), writeProjectFile(root, new History([log.db]))]);
  }
}
