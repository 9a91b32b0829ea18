import type { Target } from '../../schema/elements.ts';
import { resolveTarget } from '../dom/target.ts';
import { native, pause } from '../native.ts';
import { Refusal } from '../refusal.ts';
import { frameSupport, isFrameJoining, joinedFrames, unseenFrames } from './frames.ts';
import type { JoinedFrame } from './joined-frame.ts';

const RETRY_MS = 50;

export interface Holder {
  frame: JoinedFrame;
  target: Target;
}

export const hasFrames = (): boolean => joinedFrames().length > 0 || (window.length > 0 && unseenFrames().length > 0);

async function holderOf(wanted: Target): Promise<Holder | undefined> {
  const support = frameSupport();
  if (!support) {
    resolveTarget(wanted);
    return undefined;
  }
  const { frame, target } = await support.findTarget(wanted, () => resolveTarget(wanted));
  return frame && target && { frame, target };
}

/** The frame that has the target, or nothing if it is the page's to find. A frame may still be about to join. */
export async function frameHolding(wanted: Target, waitMs: number): Promise<Holder | undefined> {
  while (isFrameJoining()) await pause(RETRY_MS);
  for (const until = native.now() + waitMs; ; await pause(RETRY_MS)) {
    try {
      return await holderOf(wanted);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== 'not-found' || native.now() >= until) throw error;
    }
  }
}
