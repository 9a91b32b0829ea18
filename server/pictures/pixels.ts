import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';
import type { Box } from '../../schema/pictures.ts';
import { UserError } from '../../schema/user-error.ts';

export const MOST_PIXELS = 50_000_000;
/** Half of pixelmatch's default, under which light grey passes for white. */
const DEFAULT_THRESHOLD = 0.05;

export const encode = (picture: PNG): Buffer => PNG.sync.write(picture, { deflateLevel: 3, filterType: 2 });

export function decode(bytes: Buffer, what: string): PNG {
  try {
    // The header says how much memory the picture will take.
    if (bytes.readUInt32BE(16) * bytes.readUInt32BE(20) <= MOST_PIXELS) return PNG.sync.read(bytes);
  } catch {
    // Reported below.
  }
  throw new UserError(`${what} is not a PNG file of at most ${MOST_PIXELS / 1e6} million pixels.`);
}

/** The whole pixels of a picture that a box touches. */
function pixelsOf({ width, height }: PNG, box: Box): Box {
  const clamp = (value: number, most: number) => Math.min(Math.max(value, 0), most);
  const [x, y] = [clamp(Math.floor(box.x), width), clamp(Math.floor(box.y), height)];
  const [right, bottom] = [clamp(Math.ceil(box.x + box.width), width), clamp(Math.ceil(box.y + box.height), height)];
  return { x, y, width: right - x, height: bottom - y };
}

export function crop(picture: PNG, box: Box): PNG {
  const { x, y, width, height } = pixelsOf(picture, box);
  if (width === 0 || height === 0 || box.width === 0 || box.height === 0)
    throw new UserError('There is nothing to picture: the element or clip is empty, hidden or outside the page.');
  const part = new PNG({ width, height });
  PNG.bitblt(picture, part, x, y, width, height, 0, 0);
  return part;
}

function blanked(picture: PNG, masks: Box[]): Buffer {
  const data = Buffer.from(picture.data);
  for (const { x, y, width, height } of masks.map((mask) => pixelsOf(picture, mask))) {
    for (let row = y; row < y + height; row++)
      data.fill(255, (row * picture.width + x) * 4, (row * picture.width + x + width) * 4);
  }
  return data;
}

/** The box around the pixels that pixelmatch has drawn in red. It draws the rest in grey or yellow. */
function changedRegion({ data, width }: PNG): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
  for (let pixel = 0; pixel * 4 < data.length; pixel++) {
    if (data[pixel * 4] !== 255 || data[pixel * 4 + 1] !== 0) continue;
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
  }
  return { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

/** Compares two pictures of one size. */
export function difference(baseline: PNG, current: PNG, masks: Box[], threshold = DEFAULT_THRESHOLD) {
  const { width, height } = baseline;
  const picture = new PNG({ width, height });
  const [before, after] = [blanked(baseline, masks), blanked(current, masks)];
  const changedPixels = pixelmatch(before, after, picture.data, width, height, { threshold });
  const region = changedPixels > 0 ? changedRegion(picture) : undefined;
  return { changedPixels, ratio: changedPixels / (width * height), region, picture };
}
