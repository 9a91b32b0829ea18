// One run of a flow, held against the last pass before it.
import { and, between, desc, eq, ne } from 'drizzle-orm';
import { DEV_SERVER_URL } from '../../../schema/constants.ts';
import type { StoredEvent } from '../../../schema/events.ts';
import { cut } from '../../../schema/matching.ts';
import { verdicts } from '../../../schema/tables.ts';
import { changesBetween } from '../../gate/covered.ts';
import type { History, RunRow } from '../../gate/history.ts';
import type { LogReader } from '../../store/log-reader.ts';
import { isFinding } from './overview.ts';
import type { Source } from './view.ts';

const MOST_READ = 5000;
const MOST_LISTED = 30;
const BEHAVIOUR = [
  'action.started',
  'request.started',
  'request.ended',
  'signal.emitted',
  'error.uncaught',
  'console.logged',
] as const;

interface Located {
  file: number;
  log: LogReader;
  event: StoredEvent<'flow.replayed'>;
}

function locate({ logs }: Source, { seq, id }: RunRow): Located | undefined {
  for (const [file, log] of logs.entries()) {
    const event = log.at(seq);
    if (event?.type === 'flow.replayed' && event.data.id === id) return { file, log, event };
  }
  return undefined;
}

const rangeOf = ({ event: { seq, data } }: Located) => ({
  session: data.sessionId ?? '',
  since: data.since,
  until: seq,
});
const withoutIds = (url: string) => url.replace(/[?#].*/, '').replace(/\/(\d+|[\da-f-]{16,})(?=\/|$)/gi, '/:id');

/** What the app did, as far as the end of so many actions. It is empty once retention has dropped the events. */
function behaviourOf(run: Located, mostActions = Infinity) {
  const requests = new Map<string, string>();
  const deeds = new Set<string>();
  let [actions, read] = [0, 0];
  for (const { type, data, background } of run.log.read({ ...rangeOf(run), types: BEHAVIOUR })) {
    if (++read > MOST_READ || (type === 'action.started' && ++actions > mostActions)) break;
    if (background) continue;
    if (type === 'request.started' && !DEV_SERVER_URL.test(data.url))
      requests.set(data.id, `${data.method} ${cut(withoutIds(data.url), 200)}`);
    else if (type === 'request.ended' && requests.has(data.id))
      deeds.add(`${requests.get(data.id)} → ${data.status ?? (data.ok === false ? 'failed' : 'done')}`);
    else if (type === 'signal.emitted') deeds.add(`signal ${data.name}`);
    else if (type === 'error.uncaught' || (type === 'console.logged' && data.level === 'error'))
      deeds.add(`error ${cut(data.text, 200)}`);
  }
  return { deeds, actions, isKnown: read > 0 && read <= MOST_READ };
}

function compareBehaviour(run: Located, pass: Located) {
  const now = behaviourOf(run);
  // A run that stopped early is held against the same part of the pass.
  const then = behaviourOf(pass, now.actions);
  if (!now.isKnown || !then.isKnown) return undefined;
  const only = (one: Set<string>, other: Set<string>) =>
    [...one].filter((deed) => !other.has(deed)).slice(0, MOST_LISTED);
  return { added: only(now.deeds, then.deeds), removed: only(then.deeds, now.deeds) };
}

/** Not always the run's last: a late fault retracts an earlier verdict, and a step that is refused has none. */
function failedVerdict(run: Located) {
  const { session, since, until } = rangeOf(run);
  return run.log.db
    .select({ seq: verdicts.seq })
    .from(verdicts)
    .where(
      and(eq(verdicts.session, session), between(verdicts.seq, since, until), ne(verdicts.verified, 'yes'), isFinding),
    )
    .orderBy(desc(verdicts.seq))
    .get();
}

export function runDetail(source: Source, history: History, row: RunRow, lastPass: RunRow | undefined) {
  const { id, at, outcome, ms, commit } = row;
  const [run, pass] = [locate(source, row), lastPass && locate(source, lastPass)];
  const failure = run?.event.data.failure;
  const verdict = run && failure && outcome !== 'drifted' ? failedVerdict(run) : undefined;
  const [before, after] = [history.covered(lastPass?.covered), history.covered(row.covered)];
  const files = before && after && changesBetween(before, after);
  const sincePass = lastPass && {
    id: lastPass.id,
    at: lastPass.at,
    commit: lastPass.commit,
    isFlowEdited: lastPass.flowHash !== row.flowHash,
    files: files?.slice(0, MOST_LISTED),
    fileCount: files?.length,
    behaviour: run && pass && compareBehaviour(run, pass),
  };
  return { id, at, outcome, ms, commit, failure, sincePass, verdict: verdict && { seq: verdict.seq, file: run?.file } };
}
