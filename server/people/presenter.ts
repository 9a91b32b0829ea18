// Keeps each open panel up to date, off the path of any action.
import type { StoredEvent } from '../../schema/events.ts';
import type { Presentation } from '../../schema/people.ts';
import type { Services } from '../daemon/services.ts';
import { openMarks } from './marks.ts';
import { actionWords, claimWords } from './wording.ts';

const GATHER_MS = 120;
/** An agent that stops without a word is not shown as working for ever. */
const IDLE_MS = 60_000;
const SHOWN = /^(action\.started|session\.opened|(verdict|panel|pause|note|agent|messages|demonstration)\.)/;

function lastVerdict({ log }: Services, session: string): Presentation['verdict'] {
  const [reached] = log.latest(session, 'verdict.reached');
  if (!reached) return undefined;
  const retracted = log.latest(session, 'verdict.retracted').find(({ data }) => data.of === reached.seq);
  const { verified, because, failedAt, source } = (retracted ?? reached).data.verdict;
  const { claim } = reached.data.question;
  return { verified, because, source: failedAt ?? source, claim: claim && claimWords(claim) };
}

function presentationOf(services: Services, session: string): Presentation {
  const { log, people } = services;
  const [said] = log.latest(session, 'agent.narrated');
  const [action] = log.latest(session, 'action.started');
  const demonstrated = log.latest(session, 'demonstration.ended')[0]?.seq ?? 0;
  const isActing = action && action.seq > Math.max(said?.seq ?? 0, demonstrated) && !people.isDemonstrating(session);
  const [state, at = 0] = isActing ? (['working', action.at] as const) : [said?.data.state, said?.at];
  return {
    paused: people.isPaused(session),
    agent: state === 'working' && Date.now() - at > IDLE_MS ? 'idle' : state,
    activity: isActing ? actionWords(action.data) : said?.data.text,
    verdict: lastVerdict(services, session),
    hasUnread: people.unread(session).length > 0,
    openMarks: openMarks(log).length,
  };
}

export function presentToPanels(services: Services): void {
  const { log, sessions } = services;
  const withPanel = new Set<string>();
  let timer: NodeJS.Timeout | undefined;

  const upkeep = setInterval(present, IDLE_MS / 2).unref();

  function present(): void {
    clearTimeout(timer);
    timer = undefined;
    for (const id of withPanel) {
      const session = sessions.get(id);
      if (session?.isConnected) session.send('present', presentationOf(services, id)).catch(() => {});
      else withPanel.delete(id);
    }
  }

  const announcesPanel = ({ type, session }: StoredEvent) =>
    type === 'panel.opened' || (type === 'session.opened' && log.latest(session, 'panel.opened').length > 0);

  const unsubscribe = log.subscribe((events) => {
    for (const event of events) if (announcesPanel(event)) withPanel.add(event.session);
    const isNews = ({ type, session }: StoredEvent) =>
      type.startsWith('mark.') || (withPanel.has(session) && SHOWN.test(type));
    if (withPanel.size > 0 && events.some(isNews)) timer ??= setTimeout(present, GATHER_MS);
  });
  services.teardowns.push(() => {
    unsubscribe();
    clearTimeout(timer);
    clearInterval(upkeep);
  });
}
