import type { BlindSpot } from '../../schema/readings.ts';
import { isIpcUnwatched } from '../desktop/shell.ts';
import { unseenFrames } from '../frames/frames.ts';
import { safely } from '../native.ts';
import { hasOpenPopup } from '../observers/popups.ts';
import { hasUnseenWorker } from '../workers/watched-worker.ts';

export const blindSpotTests: Partial<Record<BlindSpot, () => boolean>> = {
  'foreign-frame': () => unseenFrames().length > 0,
  worker: hasUnseenWorker,
  'service-worker': () => Boolean(navigator.serviceWorker?.controller),
  popup: hasOpenPopup,
  ipc: isIpcUnwatched,
};

export const blindSpots = (): BlindSpot[] =>
  (Object.keys(blindSpotTests) as BlindSpot[]).filter((spot) => safely(() => blindSpotTests[spot]?.()));
