import type { AnimationsResult } from '../../schema/page-reads.ts';
import { sourceOf } from '../dom/source.ts';
import { allAnimations, remainingMs, selectorOf } from './animations.ts';

const MOST_LISTED = 30;

export function readAnimations(): AnimationsResult {
  const running = allAnimations().flatMap((animation: Animation & Partial<CSSAnimation & CSSTransition>) => {
    const effect = animation.effect as KeyframeEffect | null;
    if (!effect?.target || animation.playState === 'finished') return [];
    const leftMs = Math.max(0, Math.round(remainingMs(animation)));
    return {
      name: animation.animationName ?? animation.transitionProperty ?? (animation.id || 'animate'),
      target: selectorOf(effect.target),
      source: sourceOf(effect.target),
      paused: animation.playState === 'paused' || undefined,
      remainingMs: Number.isFinite(leftMs) ? leftMs : undefined,
    };
  });
  return { running: running.slice(0, MOST_LISTED), total: running.length > MOST_LISTED ? running.length : undefined };
}
