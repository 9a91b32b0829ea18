// An action whose target lies in a joined frame. The frame performs it, and the page opens its windows.
import type { CommandArgs, CommandResult } from '../../schema/commands.ts';
import type { EventData } from '../../schema/events.ts';
import type { Cause } from '../cause/cause.ts';
import { finishTask, startTask, type Task } from '../cause/work.ts';
import { reach } from '../input/reach.ts';
import { pageUrl } from '../observers/route.ts';
import { report } from '../report.ts';
import type { Holder } from './frame-targets.ts';
import { joinedFrames } from './frames.ts';

const ACTION_WAIT_MS = 15_000;

export async function actInFrame(
  { frame, target }: Holder,
  command: CommandArgs<'act'>,
  begin: (started: EventData<'action.started'>) => Cause,
): Promise<CommandResult<'act'>> {
  const { id, step } = command;
  const asAsked = { ref: step.ref, target: step.target, url: pageUrl() };
  const obstacle = reach(frame.element, 'click');
  if (obstacle) {
    // The arguments may be a secret, which only the frame could tell.
    begin({ id, action: step.action, ...asAsked });
    report({ type: 'action.blocked', data: obstacle });
    return { blocked: obstacle.reason };
  }

  let performing: Task | undefined;
  frame.onActionStarted = (started) =>
    (performing = startTask({ cause: begin({ ...started, ...asAsked }), what: 'the action' }));
  try {
    const waitMs = ACTION_WAIT_MS + (step.args?.holdMs ?? 0);
    return await frame.ask('act', { ...command, step: { ...step, ...target }, windows: [] }, waitMs);
  } catch (error) {
    // The action took the frame's document away before it could answer.
    if (performing && !joinedFrames().includes(frame)) return {};
    throw error;
  } finally {
    frame.onActionStarted = undefined;
    finishTask(performing);
  }
}
