import XmlBuilder from 'fast-xml-builder';
import type { FlowResult } from '../tools/flow-verify.ts';
import { printable } from './command.ts';
import { explain } from './flow-results.ts';

/** XML 1.0 has no way to write these at all. */
const xmlText = (text: string) => printable(text).replace(/[\uFFFE\uFFFF\p{Cs}]/gu, '\uFFFD');

export function junitOf(runs: FlowResult[]): string {
  const seconds = (ms = 0) => (ms / 1000).toFixed(3);
  const failed = runs.filter(({ status }) => status !== 'ok');
  const errors = failed.filter(({ outcome }) => outcome).length;
  const totals = { '@name': 'reticle', '@tests': runs.length, '@failures': failed.length - errors, '@errors': errors };
  const testcase = runs.map((run) => ({
    '@name': xmlText(run.flow),
    '@classname': 'flows',
    '@time': seconds(run.ms),
    ...(run.status !== 'ok' && {
      [run.outcome ? 'error' : 'failure']: {
        '@message': xmlText(run.because ?? ''),
        '#text': xmlText(explain(run).join('\n')),
      },
    }),
  }));
  const builder = new XmlBuilder({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    format: true,
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
  });
  return builder.build({
    '?xml': { '@version': '1.0', '@encoding': 'UTF-8' },
    testsuites: { ...totals, testsuite: { ...totals, testcase } },
  });
}
