// The page's controls, as a crawl and coverage need to know them.
import Type, { type Static } from 'typebox';
import { ElementInfo } from './elements.ts';
import { Count, MaybeBoolean, MaybeString, MaybeStrings, Strict } from './shapes.ts';

/** What the page says of a control beyond the control's own words. */
export const Surroundings = Strict({
  /** It is in the site's navigation, header or footer, which every route shows. */
  isSiteWide: MaybeBoolean,
  dialog: Type.Optional(Strict({ title: Type.String(), text: Type.String(), isAlert: Type.Boolean() })),
  /** The title, address and method of what it submits. */
  submits: MaybeString,
  /** The classes and file names that draw a control with no words. */
  icon: MaybeString,
});
export type Surroundings = Static<typeof Surroundings>;

export const ListedControl = Type.Object({ ...ElementInfo.properties, around: Type.Optional(Surroundings) });
export type ListedControl = Static<typeof ListedControl>;

export const ExploreArgs = Strict({ scope: MaybeString, limit: Count, attrs: MaybeStrings, around: MaybeBoolean });
export type ExploreArgs = Static<typeof ExploreArgs>;

export const ExploreResult = Strict({
  controls: Type.Array(ListedControl),
  /** Without a fragment that only names a place on the page. */
  route: Type.String(),
  /** Rises when something has changed that leaves the DOM as it was, such as a field's value. */
  silentChanges: Count,
});
export type ExploreResult = Static<typeof ExploreResult>;
