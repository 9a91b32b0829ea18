import Type from 'typebox';
import type { ListedControl } from '../../schema/controls.ts';
import type { Locators } from '../../schema/elements.ts';
import { Count, MaybeCount, MaybeString, MaybeValue, Strict } from '../../schema/shapes.ts';
import { isSameEverywhere, routeOf, withoutNumbers } from '../crawl/identity.ts';
import { groupBy } from '../lists.ts';
import { REPLY_CHARS, takeFirst } from './budget.ts';
import { defineTool } from './tool.ts';

const RECENT_ACTIONS = 5000;

const labelOf = ({ role, source }: Locators, name: string | undefined) =>
  `${role} ${name} ${source?.replace(/:\d+$/, '')}`;

/** The rows of a list are one control, as they are one line of source. */
const identitiesOf = (control: Locators): string[] => [
  ...(control.testid ? [`testid ${control.testid}`] : []),
  labelOf(control, control.name),
];

const likenessOf = (control: Locators): string => `like ${labelOf(control, withoutNumbers(control.name))}`;

export const coverage = defineTool({
  name: 'coverage',
  description: "The page's controls that an action or a replay has exercised, and those that none has.",
  effect: 'read',
  input: Strict({ scope: MaybeString }),
  output: Type.Object({ total: Count, exercised: MaybeValue, untouched: MaybeValue, omitted: MaybeCount }),
  async handler({ scope }, { services: { log }, session }) {
    const page = await session();
    const { controls, route } = await page.send('explore', { scope, limit: 500, attrs: ['href'], around: true });
    const routes = [route, page.status.url].map(routeOf);
    const [usedAnywhere, usedHere] = [new Set<string>(), new Set<string>()];
    let left = RECENT_ACTIONS;
    for (const { data } of log.readBack({ types: ['action.started'] })) {
      if (left-- === 0) break;
      const isHere = routes.includes(routeOf(data.url));
      for (const identity of data.locators ? [...identitiesOf(data.locators), likenessOf(data.locators)] : []) {
        usedAnywhere.add(identity);
        if (isHere) usedHere.add(identity);
      }
    }
    const distinct = [
      ...new Map(controls.toReversed().map((control) => [identitiesOf(control).join(), control])).values(),
    ].reverse();
    const alike = groupBy(distinct, likenessOf);
    function isExercised(control: ListedControl): boolean {
      const used = isSameEverywhere(control) ? usedAnywhere : usedHere;
      // A counter is one control whatever it shows, but the keys of a keypad are not.
      const isAlone = alike.get(likenessOf(control))?.length === 1;
      return identitiesOf(control).some((identity) => used.has(identity)) || (isAlone && used.has(likenessOf(control)));
    }
    const listed = (isUsed: boolean) => {
      const found = distinct.filter((control) => isExercised(control) === isUsed);
      return takeFirst(
        found.map(({ ref, role, name, testid, source }) => ({ ref, role, name, testid, source })),
        Infinity,
        REPLY_CHARS / 2,
      );
    };
    const [exercised, untouched] = [listed(true), listed(false)];
    return {
      total: distinct.length,
      exercised: exercised.taken,
      untouched: untouched.taken,
      omitted: (exercised.omitted ?? 0) + (untouched.omitted ?? 0) || undefined,
    };
  },
});
