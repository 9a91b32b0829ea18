// Puts a page under conditions. Each change is a log event, so that a flow can replay it.
import type { CommandResult } from '../../schema/commands.ts';
import type { ClockChange, Mock, Viewport } from '../../schema/conditions.ts';
import type { ScrollToArgs } from '../../schema/page-reads.ts';
import { UserError } from '../../schema/user-error.ts';
import type { Session } from '../bridge/session.ts';
import type { Services } from '../daemon/services.ts';
import { requirePage } from './pages.ts';

const LONG_WAIT_MS = 300_000;

/** Replaces the session's mocks. */
export async function applyMocks({ log }: Services, session: Session, mocks: Mock[]): Promise<void> {
  await session.send('mocks', { mocks });
  session.mocks = mocks;
  log.record(session.id, { type: 'mocks.set', data: { mocks } });
}

export async function applyClock(
  { log }: Services,
  session: Session,
  change: ClockChange,
): Promise<CommandResult<'clock'>> {
  if (session.kind !== 'page' && session.kind !== 'desktop') throw new UserError('Only a page has a clock to control.');
  // Before the command, so that the log has it ahead of what its timers do.
  log.record(session.id, { type: 'clock.changed', data: change });
  const result = await session.send('clock', change, LONG_WAIT_MS);
  session.frozenAt = result.frozen ? result.now : undefined;
  return result;
}

export async function applyViewport(services: Services, session: Session, size: Viewport): Promise<void> {
  await (await requirePage(services, session, 'A viewport')).setViewportSize(size);
  services.log.record(session.id, { type: 'viewport.changed', data: size });
}

export async function applyScroll(
  { log }: Services,
  session: Session,
  args: ScrollToArgs,
): Promise<CommandResult<'scrollTo'>> {
  const result = await session.send('scrollTo', args, LONG_WAIT_MS);
  if (result.found) log.record(session.id, { type: 'list.scrolled', data: args });
  return result;
}
