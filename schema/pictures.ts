import Type, { type Static } from 'typebox';
import { Query, targetFields } from './elements.ts';
import { Count, MaybeBoolean, MaybeCount, MaybeNumber, MaybeString, Strict, Strings } from './shapes.ts';

const Length = Type.Number({ minimum: 0 });

export const Box = Strict({ x: Type.Number(), y: Type.Number(), width: Length, height: Length });
export type Box = Static<typeof Box>;

export const Size = Strict({ width: Count, height: Count });

/** A rectangle of the picture; or the elements that a CSS selector, a ref or a query finds. */
export const Mask = Type.Union([Box, Type.String(), Query]);
export type Mask = Static<typeof Mask>;

export const shotFields = { fullPage: MaybeBoolean, ...targetFields, clip: Type.Optional(Box) };
export const Shot = Strict(shotFields);
export type Shot = Static<typeof Shot>;

/** Why no picture would show all of an element. */
export const Obstacle = Strict({ reason: Type.Enum(['clipped', 'covered']), by: Type.String() });
export type Obstacle = Static<typeof Obstacle>;

/** Where things lie, in CSS pixels from the top left of the document. */
export const Layout = Strict({
  viewport: Box,
  page: Box,
  pixelRatio: Type.Number(),
  /** The picture reaches beyond the viewport. */
  isFull: Type.Boolean(),
  element: Type.Optional(Box),
  masks: Type.Array(Box),
  obstacle: Type.Optional(Obstacle),
  /** What belongs to the pictured area, and will not be in the picture. */
  unseen: Strings,
});
export type Layout = Static<typeof Layout>;

/** Paths are relative to the project. */
export const Comparison = Type.Object({
  matched: Type.Boolean(),
  changedPixels: MaybeCount,
  ratio: MaybeNumber,
  region: Type.Optional(Box),
  reason: Type.Optional(Type.Literal('size-mismatch')),
  baselineSize: Type.Optional(Size),
  currentSize: Type.Optional(Size),
  currentPath: MaybeString,
  diffPath: MaybeString,
});
export type Comparison = Static<typeof Comparison>;
