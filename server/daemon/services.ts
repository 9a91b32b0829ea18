import { pino, destination, type Logger } from 'pino';
import { readConfig } from '../../adapters/config.ts';
import { derivedKey } from '../../adapters/credentials.ts';
import { logPath, statePath } from '../../adapters/project.ts';
import type { Config } from '../../schema/config.ts';
import { BackendJoin } from '../bridge/backend-join.ts';
import { FramePasses } from '../bridge/frame-passes.ts';
import { Refusals } from '../bridge/refusals.ts';
import { Sessions } from '../bridge/sessions.ts';
import { locateFailure } from '../bridge/source-locator.ts';
import { StalePages } from '../bridge/stale-pages.ts';
import { Browsers } from '../browser/browsers.ts';
import { People } from '../people/people.ts';
import { presentToPanels } from '../people/presenter.ts';
import { Redactor } from '../redaction/redactor.ts';
import { SealedSecrets } from '../redaction/sealed-secrets.ts';
import { EventLog } from '../store/event-log.ts';
import { openOrReplace } from '../store/recovery.ts';
import { closeTerminals } from '../terminals/terminals.ts';
import { Retractions } from '../verdicts/retractions.ts';

/** The parts of a running daemon. */
export interface Services {
  readonly root: string;
  /** `.reticle.json` as it read at the latest tool call or connection. */
  config: Config;
  /** The port that the daemon listens on. */
  port: number;
  readonly logger: Logger;
  readonly redactor: Redactor;
  readonly log: EventLog;
  readonly sessions: Sessions;
  readonly browsers: Browsers;
  readonly backends: BackendJoin;
  readonly refusals: Refusals;
  readonly framePasses: FramePasses;
  readonly stalePages: StalePages;
  readonly people: People;
  readonly retractions: Retractions;
  /** What the next reply must tell the agent, whatever it asked. */
  readonly notices: string[];
  /** Run, last first, when the daemon stops. */
  readonly teardowns: (() => unknown)[];
}

export function createServices(root: string): Services {
  const sealed = new SealedSecrets(statePath(root, 'typed-secrets'), Buffer.from(derivedKey('sealing', root), 'hex'));
  const redactor = new Redactor(derivedKey('redaction', root), sealed);
  const { opened, notice } = openOrReplace(logPath(root), (db) => {
    const log = new EventLog(db, redactor);
    return { log, sessions: new Sessions(log) };
  });
  const { log, sessions } = opened;
  // A full disk must not turn a complaint into a crash.
  const logFile = destination({ dest: statePath(root, 'daemon.log'), append: false, sync: true }).on('error', () => {});
  const services: Services = {
    root,
    config: {},
    port: 0,
    logger: pino({ base: undefined }, logFile),
    redactor,
    log,
    sessions,
    browsers: new Browsers(),
    backends: new BackendJoin(log),
    refusals: new Refusals(),
    framePasses: new FramePasses(root, sessions),
    stalePages: new StalePages(root),
    people: new People(log, sessions),
    retractions: new Retractions(log, (session, stack) => locateFailure(root, sessions.get(session), stack)),
    notices: notice ? [notice] : [],
    teardowns: [
      () => log.db.$client.close(),
      () => services.browsers.close(),
      closeTerminals,
      () => services.stalePages.close(),
    ],
  };
  refreshConfig(services);
  presentToPanels(services);
  return services;
}

export function refreshConfig(services: Services): void {
  services.config = readConfig(services.root);
  services.redactor.setRules(services.config.redact);
}
