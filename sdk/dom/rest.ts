// Waits for what would make two pictures of one page differ.
import { afterFrames } from '../cause/work.ts';
import { pause, safely } from '../native.ts';
import { selectAll } from './roots.ts';

const LOAD_WAIT_MS = 4000;
const FRAME_WAIT_MS = 500;

/** Lets the page's scroll listeners and observers run. A hidden window may draw no frame. */
export async function awaitFrames(): Promise<void> {
  await Promise.race([new Promise<void>((done) => afterFrames(done)), pause(FRAME_WAIT_MS)]);
}

export function finishAnimations(): void {
  // One that never ends refuses to finish.
  for (const animation of document.getAnimations()) safely(() => animation.finish());
}

export const unloadedImages = (): HTMLImageElement[] =>
  (selectAll('img') as HTMLImageElement[]).filter((image) => !image.complete && image.getClientRects().length > 0);

export async function awaitLoads(images: HTMLImageElement[]): Promise<void> {
  const lazy = images.filter(({ loading }) => loading === 'lazy');
  for (const image of lazy) image.loading = 'eager';
  const loads = Promise.allSettled([document.fonts.ready, ...images.map((image) => image.decode())]);
  await Promise.race([loads, pause(LOAD_WAIT_MS)]);
  for (const image of lazy) image.loading = 'lazy';
}
