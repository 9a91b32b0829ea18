import type { CommandArgs } from '../schema/commands.ts';
import type { Target } from '../schema/elements.ts';
import { buildStatus } from './claims/build.ts';
import { isLive } from './claims/liveness.ts';
import { resolveTarget } from './dom/target.ts';
import { isHydrated } from './frameworks/hydration.ts';
import { native, pause } from './native.ts';
import { isLeaving } from './observers/navigation.ts';
import { Refusal } from './refusal.ts';

export const RETRY_MS = 15;

/** Waits until the code is current and the target is there and live. An idle page has nothing to wait for. */
export async function awaitTarget(
  target: Target,
  { waitMs, updateWaitMs }: Pick<CommandArgs<'act'>, 'waitMs' | 'updateWaitMs'>,
): Promise<Element> {
  const updateDeadline = native.now() + updateWaitMs;
  for (let deadline = native.now() + waitMs; ; await pause(RETRY_MS)) {
    const build = buildStatus();
    if (build.state === 'updating') {
      if (native.now() >= updateDeadline)
        throw new Refusal('unsupported', 'The page is still taking a hot update, so nothing was done. Act again.');
      deadline = native.now() + waitMs;
      continue;
    }
    const leftMs = deadline - native.now();
    if (leftMs > 0 && (isLeaving() || document.readyState !== 'complete')) continue;
    try {
      const element = resolveTarget(target);
      if (leftMs <= 0 || isHydrated(element)) return element;
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'not-found')) throw error;
      if (build.state === 'failed')
        throw new Refusal(
          'not-found',
          'No element matches the target, and the code does not compile. Fix that first.',
          {
            error: build.error,
            failedAt: build.source,
          },
        );
      if (leftMs <= 0 || !isLive(leftMs)) throw error;
    }
  }
}
