// Takes a picture of a session: through its desktop shell, or through the driven browser.
import { readFileSync, statSync } from 'node:fs';
import type { PNG } from 'pngjs';
import type { CommandResult } from '../../schema/commands.ts';
import { OWN_ATTRIBUTE } from '../../schema/constants.ts';
import type { Box, Mask, Obstacle, Shot } from '../../schema/pictures.ts';
import { UserError } from '../../schema/user-error.ts';
import type { Session } from '../bridge/session.ts';
import { briefly } from '../browser/browsers.ts';
import { pageOf } from '../browser/pages.ts';
import type { Services } from '../daemon/services.ts';
import { crop, decode, MOST_PIXELS } from './pixels.ts';

export type NoPicture = NonNullable<CommandResult<'capture'>['reason']>;

/** The masks are in the picture's own pixels. */
type Taken = { picture: PNG; masks: Box[]; unseen: string[] } | { reason: NoPicture } | Obstacle;

/** `scale` is picture pixels to a CSS pixel. */
type Exposure = { bytes: Buffer; scale: number } | NoPicture;

const SHOT_LIMIT_MS = 20_000;
const MOST_CAPTURE_BYTES = 50_000_000;

const isBox = (mask: Mask): mask is Box => typeof mask === 'object' && 'width' in mask;

function readAppCapture(path: string): Buffer {
  const file = statSync(path, { throwIfNoEntry: false });
  if (file?.isFile() && file.size <= MOST_CAPTURE_BYTES) return readFileSync(path);
  throw new UserError("The app's own capture did not return the path of a PNG file.");
}

async function fromShell(session: Session, fullPage: boolean, scale: number): Promise<Exposure> {
  const { pngBase64, path, reason = 'no-visual-provider' } = await session.send('capture', { fullPage });
  if (pngBase64) return { bytes: Buffer.from(pngBase64, 'base64'), scale };
  return path ? { bytes: readAppCapture(path), scale } : reason;
}

async function fromBrowser(services: Services, session: Session, fullPage: boolean): Promise<Exposure> {
  const page = await pageOf(services, session);
  if (!page) return 'no-visual-provider';
  const style = `[${OWN_ATTRIBUTE}] { display: none !important }`;
  const bytes = await page
    .screenshot({ fullPage, style, animations: 'disabled', scale: 'css', timeout: SHOT_LIMIT_MS })
    .catch((error: unknown) => {
      throw new UserError('The browser gave no picture: it may have crashed or closed.', briefly(error));
    });
  return { bytes, scale: 1 };
}

export async function takePicture(
  services: Services,
  session: Session,
  shot: Shot,
  masks: Mask[] = [],
): Promise<Taken> {
  if (shot.clip && (shot.ref !== undefined || shot.target))
    throw new UserError('Send either clip or an element, not both.');
  if (session.kind !== 'page' && session.kind !== 'desktop') return { reason: 'no-visual-provider' };
  try {
    return await poseAndTake(services, session, shot, masks);
  } finally {
    if (session.isConnected) await session.send('endLayout', {}).catch(() => {});
  }
}

async function poseAndTake(
  services: Services,
  session: Session,
  { fullPage = false, clip, ref, target }: Shot,
  masks: Mask[],
): Promise<Taken> {
  const queries = masks.flatMap((it) => (isBox(it) ? [] : [it]));
  const layout = await session.send('layout', { ref, target, fullPage, masks: queries }, SHOT_LIMIT_MS);
  const { isFull, obstacle, unseen } = layout;
  if (obstacle) return obstacle;
  const frame = isFull ? layout.page : layout.viewport;
  if (frame.width * frame.height > MOST_PIXELS)
    throw new UserError(`The page is larger than ${MOST_PIXELS / 1e6} million pixels. Picture a smaller part of it.`);

  let exposure = session.kind === 'desktop' ? await fromShell(session, isFull, layout.pixelRatio) : undefined;
  if (!exposure || exposure === 'no-visual-provider') exposure = await fromBrowser(services, session, isFull);
  if (typeof exposure === 'string') return { reason: exposure };

  const { bytes, scale } = exposure;
  const scaled = ({ x, y, width, height }: Box, origin = { x: 0, y: 0 }): Box => ({
    x: (x - origin.x) * scale,
    y: (y - origin.y) * scale,
    width: width * scale,
    height: height * scale,
  });
  const whole = decode(bytes, 'The capture');
  const part = layout.element ?? (clip && { ...clip, x: clip.x + frame.x, y: clip.y + frame.y });
  const origin = { x: Math.max((part ?? frame).x, frame.x), y: Math.max((part ?? frame).y, frame.y) };
  return {
    picture: part ? crop(whole, scaled(part, frame)) : whole,
    unseen,
    masks: [
      ...masks.filter(isBox).map((box) => scaled(box)),
      ...layout.masks.map((box) => scaled(box, { x: Math.floor(origin.x), y: Math.floor(origin.y) })),
    ],
  };
}
