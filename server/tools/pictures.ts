import Type from 'typebox';
import { Comparison, Mask, shotFields } from '../../schema/pictures.ts';
import { MaybeCount, MaybeString, MaybeStrings, Strict } from '../../schema/shapes.ts';
import { NEEDS_DRIVEN } from '../browser/pages.ts';
import { some } from '../lists.ts';
import { defineTool } from './tool.ts';

const Fraction = Type.Optional(Type.Number({ minimum: 0, maximum: 1 }));

const ADVICE = {
  'no-visual-provider': `A picture ${NEEDS_DRIVEN} A desktop app needs installReticleCapture(win) or the reticle_capture command.`,
  'full-page-unsupported':
    'This shell can picture only what is in view. Leave out fullPage, or name a smaller element.',
  clipped: 'The element does not fit in what holds it. Name a smaller element, or enlarge the viewport.',
  covered: 'Something lies over the element wherever it is scrolled to. Close that, or send a clip.',
  'missing-baseline': 'There is no baseline of that name. Save one with screenshot.',
  'size-mismatch': 'Use the viewport, element or clip of the baseline, or save a new one with screenshot.',
};
type Reason = keyof typeof ADVICE;

const outcome = {
  ok: Type.Boolean(),
  reason: Type.Optional(Type.Enum(Object.keys(ADVICE) as Reason[])),
  by: MaybeString,
  unseen: MaybeStrings,
  next: MaybeString,
};
const refusal = (why: { reason: Reason; by?: string }) => ({ ok: false, ...why, next: ADVICE[why.reason] });

// The codecs are loaded with the first picture.
const load = async () => ({ ...(await import('../pictures/camera.ts')), ...(await import('../pictures/album.ts')) });

export const screenshot = defineTool({
  name: 'screenshot',
  description: 'Save a picture of the viewport, the full page, an element or a clip as a baseline in .reticle/visual/.',
  effect: 'write',
  input: Strict({ name: Type.String(), ...shotFields }),
  output: Type.Object({ ...outcome, path: MaybeString, width: MaybeCount, height: MaybeCount }),
  async handler({ name: given, ...shot }, { services, session }) {
    const { pictureName, takePicture, saveBaseline } = await load();
    const [name, subject] = [pictureName(given), await session()];
    const taken = await takePicture(services, subject, shot);
    if ('reason' in taken) return refusal(taken);
    const { width, height } = taken.picture;
    const saved = { path: saveBaseline(services.root, name, taken.picture), width, height };
    services.log.record(subject.id, { type: 'picture.saved', data: { name, ...saved } });
    return { ok: true, ...saved, unseen: some(taken.unseen) };
  },
});

export const visualDiff = defineTool({
  name: 'visual_diff',
  description:
    'Compare the page with a saved screenshot. masks (rectangles, selectors or queries) are ignored; maxRatio is the share of pixels that may differ.',
  effect: 'write',
  input: Strict({
    baseline: Type.String(),
    ...shotFields,
    masks: Type.Optional(Type.Array(Mask, { maxItems: 100 })),
    maxRatio: Fraction,
    threshold: Fraction,
  }),
  output: Type.Object({ ...Type.Partial(Comparison).properties, ...outcome, baselines: MaybeStrings }),
  async handler({ baseline: given, masks, maxRatio, threshold, ...shot }, { services, session }) {
    const { pictureName, takePicture, readBaseline, baselineNames, compare } = await load();
    const { root, log } = services;
    const [name, subject] = [pictureName(given), await session()];
    const taken = await takePicture(services, subject, shot, masks);
    if ('reason' in taken) return refusal(taken);
    const baseline = readBaseline(root, name);
    if (!baseline) return { ...refusal({ reason: 'missing-baseline' }), baselines: baselineNames(root).slice(0, 50) };
    const comparison = compare(root, name, [baseline, taken.picture], { masks: taken.masks, maxRatio, threshold });
    log.record(subject.id, { type: 'picture.compared', data: { name, ...comparison } });
    return {
      ok: true,
      ...comparison,
      unseen: some(taken.unseen),
      next: comparison.reason && ADVICE[comparison.reason],
    };
  },
});
