// The one evaluator: a verdict is a pure function of a question and its session's rows.
import { TERMINAL_SCHEME } from '../../schema/constants.ts';
import type { Question, StoredEvent } from '../../schema/events.ts';
import { cut } from '../../schema/matching.ts';
import type { LeafKind } from '../../schema/predicates.ts';
import type { Grade, Verdict, Verified } from '../../schema/verdicts.ts';
import { backendLines } from './backend.ts';
import { weighClaim, type Outcome } from './claims.ts';
import { Evidence } from './evidence.ts';
import { findFaults, findOddities, type Fault } from './faults.ts';
import type { PartFinding } from './finding.ts';
import { PRESENCE_ADVICE, REASONS, SCREEN_ADVICE, UNSEEN, type Reason } from './reasons.ts';
import { describeRequest } from './requests.ts';
import { unfinished } from './unfinished.ts';

/** Raised whenever the same rows could give another verdict. `audit` recomputes only this version's. */
export const EVALUATOR_VERSION = 2;

export interface Judgement {
  verdict: Verdict;
  reason?: Reason;
  /** Of the code that failed, to be mapped to its source. */
  stack?: string;
  /** Each leaf's result, depth first. */
  parts: PartFinding[];
  /** Whether the window may close before its timeout. */
  isConclusive: boolean;
}

interface Ruling extends Pick<Verdict, 'grade' | 'expected' | 'evidence' | 'nearest' | 'mocked' | 'failedAt'> {
  verified: Verified;
  reason?: Reason;
  stack?: string;
}

const gradeOf = (kinds: LeafKind[]): Grade =>
  kinds.includes('signal')
    ? 'signal'
    : kinds.some((kind) => !['text', 'element', 'settled', 'animation'].includes(kind))
      ? 'consequence'
      : 'presence';

export const ruleOnFault = (
  { observed, stack, failedAt, mocked }: Fault,
  verified: Verified,
  reason: Reason,
): Ruling => ({
  verified,
  reason,
  evidence: observed,
  failedAt,
  stack,
  mocked,
});

function ruleOnPart(
  verified: Verified,
  { part, isNegated, observed, nearest, stack, mocked }: PartFinding,
  reason: Reason,
): Ruling {
  const isPlain = isNegated === ('absent' in part && part.absent === true);
  return { verified, reason, expected: isPlain ? part : { not: part }, evidence: observed, nearest, stack, mocked };
}

function ruleOnTrueClaim({ deciding }: Outcome, needsChange: boolean): Ruling {
  const changed = deciding.filter((finding) => finding.changed);
  const proof = changed.length > 0 ? changed : deciding;
  const shown = deciding.filter(
    ({ observed, isNegated, changed: isChange }) =>
      observed !== undefined && (!isNegated || isChange || deciding.length === 1),
  );
  const observations = shown.slice(0, 5).map(({ observed }) => observed);
  const evidence = observations.length > 1 ? observations : (observations[0] ?? { count: 0 });
  if (needsChange && changed.length === 0)
    return { verified: 'unknown', reason: 'unchanged', evidence: observations.length > 0 ? evidence : undefined };
  return {
    verified: 'yes',
    grade: gradeOf(proof.map(({ part }) => part.kind)),
    evidence,
    mocked: deciding.some(({ mocked }) => mocked),
  };
}

function rule(
  evidence: Evidence,
  outcome: Outcome | undefined,
  faults: Fault[],
  { pending, lost }: ReturnType<typeof unfinished>,
): Ruling {
  const { question, checkpoint } = evidence;
  const blocked = evidence.all('action.blocked').find((event) => evidence.attributionOf(event) === 'caused');
  if (blocked?.data.hasExited && question.mode === 'act')
    return { verified: 'no', reason: 'exited', evidence: { exit: blocked.data.reason, output: blocked.data.by } };
  if (blocked && question.mode === 'act') return { verified: 'no', reason: 'blocked', evidence: blocked.data };
  const build = checkpoint?.data.build;
  if (build)
    return {
      verified: 'unknown',
      reason: 'compile-error',
      evidence: { error: cut(build.error ?? '', 600) },
      failedAt: build.source,
    };

  const ownFault = faults.find(({ origin, mayHeal }) => evidence.attributionOf(origin) === 'caused' && !mayHeal);
  if (ownFault) return ruleOnFault(ownFault, 'no', ownFault.reason);
  if (!checkpoint) return { verified: 'unknown', reason: 'gone', evidence: pending };
  if (evidence.editedAt > 0 && question.mode === 'act') return { verified: 'unknown', reason: 'edited' };

  const part = outcome?.deciding.find(({ final }) => final) ?? outcome?.deciding[0];
  const isStillLoading = checkpoint.data.loading && evidence.actions.length === 0 && outcome?.truth !== true;
  if (pending !== undefined || isStillLoading) {
    if (!(outcome?.truth === false && outcome.final))
      return { verified: 'unknown', reason: 'pending', evidence: pending ?? { pending: 'the page load' } };
  }
  if (part && outcome?.truth === false) {
    const isInert = evidence.actions.length > 0 && !evidence.hasCausedChange && !evidence.hasResponded;
    return ruleOnPart('no', part, part.reason ?? (isInert ? 'no-effect' : 'untrue'));
  }
  if (faults[0]) return ruleOnFault(faults[0], 'unknown', 'stray-fault');
  if (lost) return { verified: 'unknown', reason: 'lost-write', evidence: describeRequest(lost) };
  if (evidence.actions.length > 0 && evidence.droppedTypes.has('error.uncaught'))
    return { verified: 'unknown', reason: 'gap' };
  if (!outcome || !part) return { verified: 'unknown', reason: 'unclaimed' };
  return outcome.truth
    ? ruleOnTrueClaim(outcome, question.mode === 'act')
    : ruleOnPart('unknown', part, part.reason ?? 'obscured');
}

const presenceAdvice = ({ checkpoint }: Evidence) =>
  checkpoint?.data.url.startsWith(TERMINAL_SCHEME) ? SCREEN_ADVICE : PRESENCE_ADVICE;

export function toVerdict({ verified, reason, stack: _stack, mocked, ...shown }: Ruling, evidence: Evidence): Verdict {
  const [because, next] = reason ? REASONS[reason] : [];
  const also = findOddities(evidence, JSON.stringify([shown.evidence, shown.nearest]));
  const unseen = evidence.checkpoint?.data.blind?.map((spot) => UNSEEN[spot]) ?? [];
  if (reason === 'store' && next) unseen.push(`a store: ${next}`);
  const isMocked =
    mocked || [...evidence.exchanges.values()].some(({ end, start }) => end?.mocked && !start.background);
  return {
    verified,
    because,
    ...shown,
    source: verified === 'yes' ? undefined : evidence.actions.at(-1)?.data.locators?.source,
    backend: backendLines(evidence, verified === 'yes'),
    also: also.length > 0 ? also : undefined,
    coverage: unseen.length > 0 ? { status: 'partial', unseen } : undefined,
    advice: shown.grade === 'presence' ? presenceAdvice(evidence) : undefined,
    occluded: (reason === 'blocked' && evidence.all('action.blocked').at(-1)?.data.reason === 'covered') || undefined,
    mocked: isMocked || undefined,
    next,
    since: evidence.question.since,
  };
}

export function judge(evidence: Evidence): Judgement {
  const { question, checkpoint } = evidence;
  const open = unfinished(evidence);
  const isLoading = checkpoint?.data.loading === true && evidence.actions.length === 0;
  const isSettled = checkpoint !== undefined && open.pending === undefined;
  const outcome = question.claim && weighClaim(question.claim, evidence, isSettled);
  const ruling = rule(evidence, outcome, findFaults(evidence), open);
  const { verified, reason, stack } = ruling;

  const awaitsQuiet = reason === 'pending';
  const isDecided =
    verified === 'yes' ||
    outcome === undefined ||
    (outcome.truth === false && outcome.final) ||
    (reason !== undefined && CLOSING.has(reason));
  const hasNothingToAwait = isDecided || (!awaitsQuiet && (!question.patient || checkpoint?.data.idle === true));
  const mayHeal = reason === 'failed-write' && checkpoint?.data.retrying === true;
  const isConclusive =
    reason === 'blocked' || (isSettled && !isLoading && !open.hasStrayWrite && !mayHeal && hasNothingToAwait);
  return { verdict: toVerdict(ruling, evidence), reason, stack, parts: outcome?.parts ?? [], isConclusive };
}

const CLOSING = new Set<Reason>(['failed-write', 'exception', 'compile-error', 'edited', 'lost-write']);

export function gather(question: Question, rows: Iterable<StoredEvent>): Evidence {
  const evidence = new Evidence(question);
  for (const row of rows) evidence.add(row);
  return evidence;
}

export const judgeRows = (question: Question, rows: Iterable<StoredEvent>): Judgement => judge(gather(question, rows));
