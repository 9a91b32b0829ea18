import type { CommandArgs, CommandResult, WindowSpec } from '../schema/commands.ts';
import type { EventData } from '../schema/events.ts';
import { awaitTarget, RETRY_MS } from './await-target.ts';
import { enter, rootCause, type Cause } from './cause/cause.ts';
import { noteLayoutChange } from './cause/layout.ts';
import { notePrompt, setLatestAction } from './cause/likeness.ts';
import { inputCause } from './cause/ports.ts';
import { setActing } from './cause/user-input.ts';
import { finishTask, holdForFrames, startTask } from './cause/work.ts';
import { buildStatus } from './claims/build.ts';
import { isLive } from './claims/liveness.ts';
import { takeBaseline, type Baseline, type Windows } from './claims/windows.ts';
import { describe } from './dom/describe.ts';
import { isSecretField } from './dom/fields.ts';
import { locatorsOf } from './dom/locators.ts';
import { resolveTarget } from './dom/target.ts';
import { loadExtras } from './extras/load.ts';
import { frameHolding, hasFrames } from './frames/frame-targets.ts';
import { joinedFrames } from './frames/frames.ts';
import { checkAction, perform, prepareFor, prepareForTarget } from './input/perform.ts';
import { reach } from './input/reach.ts';
import { native, pause } from './native.ts';
import { answerDialogsWith } from './observers/dialogs.ts';
import { beginLeaving, stay } from './observers/navigation.ts';
import { pageUrl } from './observers/route.ts';
import { clearPanelFrom, takeFocusFromPanel } from './panel/loader.ts';
import { Refusal } from './refusal.ts';
import { report } from './report.ts';
import { noteSecret } from './secrets.ts';
import { discoverStores } from './stores/discovery.ts';
import { carry } from './transport/handoff.ts';

/** How long a target that is covered or disabled gets to become reachable while the app is still busy. */
const REACH_WAIT_MS = 1000;
/** How long the driven browser has to send a gesture. */
const GESTURE_WAIT_MS = 30_000;

type Answer = (result: CommandResult<'act'>) => void;

export class Actions {
  lastId: string | undefined = carry('lastAction', () => this.lastId);
  #turn: Promise<unknown> = Promise.resolve();
  endGesture = (): void => {};

  constructor(private readonly windows: Windows) {}

  /** Actions from several agents on one tab run one after another. */
  act(command: CommandArgs<'act'>): Promise<CommandResult<'act'>> {
    return new Promise((answer, refuse) => {
      const act = () => (hasFrames() ? this.#actAmongFrames(command, answer) : this.#act(command, answer));
      this.#turn = this.#turn.then(act).then(answer, refuse);
    });
  }

  async navigate({ id, url, windows }: CommandArgs<'navigate'>): Promise<CommandResult<'navigate'>> {
    const to = url === undefined ? undefined : new URL(url, location.href);
    if (to && (to.protocol !== location.protocol || to.host !== location.host)) {
      throw new Refusal(
        'unsupported',
        `This tab is at ${location.origin}, and its session cannot follow it to another origin.`,
      );
    }
    const baselines = await Promise.all(windows.map(takeBaseline));
    this.begin({ id, action: to ? 'navigate' : 'reload', url: pageUrl(), to: to?.href }, windows, baselines);
    const isSameDocument =
      to && to.href !== location.href && to.hash !== '' && to.href.split('#')[0] === location.href.split('#')[0];
    if (!isSameDocument) beginLeaving('GET', to?.href ?? location.href);
    if (to && to.href !== location.href) location.assign(to);
    else location.reload();
    return { isLeaving: !isSameDocument };
  }

  /** Starts an action's chain and opens its windows. Whatever runs next descends from it. */
  begin(started: EventData<'action.started'>, specs: WindowSpec[], baselines: Baseline[]): Cause {
    stay();
    const cause = inputCause(rootCause(started.id, true));
    this.follow(cause, started.args?.dialog);
    enter(cause);
    report({ type: 'action.started', data: started });
    specs.forEach((spec, index) => this.windows.open(spec, baselines[index]));
    this.windows.addAction(started.id);
    return cause;
  }

  /** Takes note of an action, wherever in the page it is performed. */
  follow({ chain }: Cause, dialog: string | undefined): void {
    // So that the log has this action's changes to a store that no claim names.
    discoverStores();
    this.lastId = chain.id;
    notePrompt();
    setLatestAction(chain);
    answerDialogsWith(dialog);
    for (const frame of joinedFrames()) frame.tell('followAction', { id: chain.id, dialog });
  }

  async #actAmongFrames(command: CommandArgs<'act'>, answerEarly: Answer): Promise<CommandResult<'act'>> {
    const {
      step: { ref, target },
      windows,
      waitMs,
    } = command;
    const holder = await frameHolding({ ref, target }, waitMs);
    if (!holder) return this.#act(command, answerEarly);
    if (command.step.args?.native)
      throw new Refusal('unsupported', 'Native input cannot reach into a frame of another origin. Leave out native.');
    const { actInFrame } = await loadExtras();
    const baselines = await Promise.all(windows.map(takeBaseline));
    return actInFrame(holder, command, (started) => this.begin(started, windows, baselines));
  }

  async #act(command: CommandArgs<'act'>, answerEarly: Answer): Promise<CommandResult<'act'>> {
    const { id, step, file, windows, waitMs } = command;
    const { action, args = {}, ref, target } = step;
    await prepareFor(action, args);
    const element = await awaitTarget({ ref, target }, command);
    await prepareForTarget(element);
    checkAction(element, action, args);
    const baselines = await Promise.all(windows.map(takeBaseline));
    const pressed = action === 'press' && args.key?.length === 1 ? args.key : undefined;
    const typed = action === 'fill' || action === 'type' ? (args.value ?? args.text) : pressed;
    const secret = (typeof typed === 'string' && isSecretField(element)) || undefined;
    if (secret) noteSecret(String(typed));
    const touched = describe(element);
    const toLocators = args.toRef === undefined ? undefined : locatorsOf(resolveTarget({ ref: args.toRef }));
    const started = {
      id,
      action,
      args: step.args,
      url: pageUrl(),
      ref,
      target,
      locators: locatorsOf(element),
      toLocators,
      secret,
    };

    const giveFocusBack = takeFocusFromPanel();
    const cause = this.begin(started, windows, baselines);
    const performing = startTask({ cause, what: 'the action' });
    const pace = async (ms?: number) => {
      await pause(ms);
      enter(inputCause(cause));
    };
    setActing(cause);
    try {
      // Reaching and performing may scroll, and the browser may report that before they are over.
      noteLayoutChange();
      let obstacle = reach(element, action);
      // A closing dialog or a spinner may be about to get out of the way.
      for (
        const until = native.now() + Math.min(waitMs, REACH_WAIT_MS);
        obstacle && native.now() < until;
        obstacle = reach(element, action)
      ) {
        if (!isLive(until - native.now(), performing)) break;
        await pace(RETRY_MS);
      }
      // The dev server's overlay covers everything, and the verdict is to name the error under it.
      if (obstacle && buildStatus().state === 'failed') return { touched };
      if (obstacle) {
        report({ type: 'action.blocked', data: obstacle });
        return { touched, blocked: obstacle.reason };
      }
      clearPanelFrom(element);
      const gesture = args.native ? await (await loadExtras()).planGesture(element, action, args) : undefined;
      if (gesture) {
        answerEarly({ touched, gesture });
        await Promise.race([pause(GESTURE_WAIT_MS), new Promise<void>((done) => (this.endGesture = done))]);
        enter(cause);
      } else await perform(element, action, args, { pace, file });
      noteLayoutChange();
      if (action === 'scrollIntoView' || action === 'drag') holdForFrames();
      return { touched };
    } finally {
      setActing(undefined);
      giveFocusBack();
      finishTask(performing);
    }
  }
}
