import type { CommandHandlers } from '../schema/commands.ts';
import type { Actions } from './actions.ts';
import { rootCause } from './cause/cause.ts';
import { buildStatus } from './claims/build.ts';
import type { Windows } from './claims/windows.ts';
import { query } from './dom/query.ts';
import { snapshot, wholeOutline } from './dom/snapshot.ts';
import { loadExtras, type Extras } from './extras/load.ts';
import { frameSupport } from './frames/frames.ts';
import type { EmbedderCommands } from './frames/protocol.ts';
import { native, pause } from './native.ts';
import { present } from './panel/loader.ts';
import { setMocks } from './network/mocks.ts';
import { sourceMapOf } from './source-maps.ts';

const READ_WAIT_MS = 3000;

/** A read waits for a page that is still loading, or taking a hot update. */
const whenCurrent =
  <Args, Result>(read: (args: Args) => Result) =>
  async (args: Args): Promise<Awaited<Result>> => {
    const until = native.now() + READ_WAIT_MS;
    while ((buildStatus().state === 'updating' || document.readyState !== 'complete') && native.now() < until)
      await pause(15);
    return await read(args);
  };

/** A command that is carried out by code from the extras. */
const extra =
  <Args, Result>(choose: (extras: Extras) => (args: Args) => Result) =>
  async (args: Args): Promise<Awaited<Result>> =>
    await choose(await loadExtras())(args);

/** A command that answers only that it is done. */
const order =
  <Args>(obey: (args: Args) => unknown) =>
  async (args: Args) => {
    await obey(args);
    return {};
  };

const ownCommands = (actions: Actions, windows: Windows): CommandHandlers => ({
  snapshot: whenCurrent(snapshot),
  query: whenCurrent(query),
  outline: whenCurrent(wholeOutline),
  sourceMap: async ({ url }) => ({ map: await sourceMapOf(url) }),
  act: (command) => actions.act(command),
  navigate: (command) => actions.navigate(command),
  endGesture: order(() => actions.endGesture()),
  openWindow: order((spec) => windows.open(spec)),
  closeWindow: order(({ id, last = false }) => windows.close(id, last)),
  present: order(present),
  mocks: order(({ mocks }) => setMocks(mocks)),
  clock: extra(({ changeClock }) => changeClock),
  inspect: whenCurrent(extra(({ inspect }) => inspect)),
  state: whenCurrent(extra(({ readState }) => readState)),
  storage: whenCurrent(extra(({ readStorage }) => readStorage)),
  layout: whenCurrent(extra(({ layout }) => layout)),
  endLayout: extra(({ endLayout }) => endLayout),
  capture: whenCurrent(extra(({ capture }) => capture)),
  scrollTo: whenCurrent(async ({ container, maxScrolls, ...row }) =>
    (await loadExtras()).scrollTo(row, { container, maxScrolls }, pause),
  ),
  explore: whenCurrent(extra(({ listControls }) => listControls)),
  animations: extra(({ readAnimations }) => readAnimations),
  awaitLateWork: extra(({ awaitLateWork }) => awaitLateWork),
  confine: order(async ({ forMs }) => (await loadExtras()).confine(forMs)),
});

export function pageCommands(actions: Actions, windows: Windows): CommandHandlers {
  const own = ownCommands(actions, windows);
  const ofEmbedder: { [Name in keyof EmbedderCommands]: (args: EmbedderCommands[Name]) => unknown } = {
    checkWindow: ({ spec, awaitsLoad }) => windows.checkForEmbedder(spec, awaitsLoad),
    followAction: ({ id, dialog }) => id === actions.lastId || actions.follow(rootCause(id, true), dialog),
  };
  const reads = () => frameSupport()?.withFrames(own) ?? own;
  return {
    ...own,
    ...ofEmbedder,
    snapshot: (args) => reads().snapshot(args),
    query: (args) => reads().query(args),
    inspect: (args) => reads().inspect(args),
    state: (args) => reads().state(args),
    sourceMap: (args) => reads().sourceMap(args),
  };
}
