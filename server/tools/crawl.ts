import Type from 'typebox';
import { Count, MaybeBoolean, MaybeCount, MaybeString, Strict } from '../../schema/shapes.ts';
import { ARRIVAL_MS } from '../browser/load.ts';
import { Anomaly } from '../crawl/click.ts';
import { Crawl } from '../crawl/crawl.ts';
import { some } from '../lists.ts';
import { driverOf } from './act.ts';
import { takeFirst } from './budget.ts';
import { defineTool } from './tool.ts';

const MOST_SKIPPED_SHOWN = 15;

export const crawl = defineTool({
  name: 'crawl',
  description:
    'Click every control and report dead ones, failed requests and errors, with file:line. The clicks are real; those that look dangerous need confirmDangerous.',
  effect: 'act',
  input: Strict({
    maxSteps: Type.Optional(Type.Integer({ minimum: 1, maximum: 500 })),
    scope: MaybeString,
    confirmDangerous: MaybeBoolean,
  }),
  output: Type.Object({
    clicked: Count,
    anomalies: Type.Array(Anomaly),
    omitted: MaybeCount,
    skipped: Type.Optional(Type.Array(Type.Object({ name: MaybeString, source: MaybeString, why: Type.String() }))),
    skippedTotal: MaybeCount,
    remaining: MaybeCount,
    stopped: MaybeString,
    stoppedAt: Type.Optional(Type.Object({ name: MaybeString, source: MaybeString, href: MaybeString })),
    since: Count,
  }),
  async handler({ maxSteps = 25, scope, confirmDangerous = false }, context) {
    const driver = { ...(await driverOf(context)), arrivalMs: ARRIVAL_MS };
    const since = driver.services.log.head;
    const walk = new Crawl(driver, { maxSteps, scope, confirmDangerous, progress: context.progress });
    const stopped = await walk.run();
    const { taken: anomalies, omitted } = takeFirst([...walk.anomalies.values()]);
    const skipped = [...walk.skipped.values()];
    return {
      clicked: walk.clicked.size,
      anomalies,
      omitted,
      skipped: some(skipped.slice(0, MOST_SKIPPED_SHOWN)),
      skippedTotal: skipped.length > MOST_SKIPPED_SHOWN ? skipped.length : undefined,
      remaining: walk.remaining || undefined,
      stopped,
      stoppedAt: walk.stoppedAt,
      since,
    };
  },
});
