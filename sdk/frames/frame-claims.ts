// A joined frame watches each open window too. Its readings and its work are added to the page's own.
import type { WindowSpec } from '../../schema/commands.ts';
import type { Leaf } from '../../schema/predicates.ts';
import type { Reading } from '../../schema/readings.ts';
import type { FrameState } from '../claims/page-state.ts';
import { isVisible } from '../dom/visibility.ts';
import { joinedFrames, scopeIn } from './frames.ts';
import type { JoinedFrame } from './joined-frame.ts';

/** Less than the daemon waits for a window's last checkpoint. */
const CHECK_WAIT_MS = 1500;
const SILENT: FrameState = { pending: [{ what: 'a cross-origin frame that does not answer' }] };

function partIn(frame: JoinedFrame, part: Leaf): Leaf {
  if (part.kind === 'text') return { ...part, scope: scopeIn(frame, part.scope) };
  if (part.kind !== 'element') return part;
  return { ...part, query: { ...part.query, scope: scopeIn(frame, part.query.scope) } };
}

/** Brings each frame's readings up to date, and returns what it has under way. */
export const checkFrames = (spec: WindowSpec): Promise<FrameState[]> =>
  Promise.all(
    joinedFrames().map((frame) =>
      frame
        .ask(
          'checkWindow',
          {
            spec: { ...spec, parts: spec.parts.map((part) => partIn(frame, part)) },
            awaitsLoad: spec.actions.includes(frame.loadedBy ?? ''),
          },
          CHECK_WAIT_MS,
        )
        .then(
          () => frame.windows.get(spec.id)?.checkpoint ?? SILENT,
          () => SILENT,
        ),
    ),
  );

function addPresence(part: Leaf<'text' | 'element'>, all: Reading[]): Reading | undefined {
  // A ref names an element of one document only.
  const readings = all.filter(({ unwatched }) => unwatched !== 'scope');
  const counts = readings.map(({ count = 0 }) => count);
  // Each document says that what it does not have is hidden.
  const mustAllAgree = part.kind === 'element' && part.state === 'hidden' && part.count === undefined;
  const count = mustAllAgree ? Math.min(...counts) : counts.reduce((sum, one) => sum + one, 0);
  const first = <Key extends keyof Reading>(key: Key) => readings.find((reading) => reading[key] !== undefined)?.[key];
  if (readings.length === 0) return undefined;
  return {
    count,
    value: first('value'),
    nearest: count > 0 ? undefined : first('nearest'),
    unwatched: first('unwatched'),
  };
}

export function withFrameReadings(window: string, index: number, part: Leaf, own: Reading): Reading {
  const frames = joinedFrames();
  const readingOf = (frame: JoinedFrame): Reading =>
    frame.windows.get(window)?.readings[index] ?? { unwatched: 'foreign-frame' };
  if (part.kind === 'text' || part.kind === 'element') {
    const counts = ({ element }: JoinedFrame) =>
      isVisible(element) || (part.kind === 'element' && part.state === 'present');
    return addPresence(part, [own, ...frames.filter(counts).map(readingOf)]) ?? own;
  }
  const readings = [own, ...frames.map(readingOf)];
  return readings.find(({ found }) => found) ?? readings.find(({ unwatched }) => !unwatched) ?? own;
}
