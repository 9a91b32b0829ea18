import Type from 'typebox';
import { MaybeString, MaybeStrings, Strict, Strings } from '../../schema/shapes.ts';
import { affectedFlows } from '../gate/affected.ts';
import { History } from '../gate/history.ts';
import { firstFiles } from '../history/run-history.ts';
import { some } from '../lists.ts';
import { SuiteResult, verifyFlows } from './flow-verify.ts';
import { placeFields } from './suites.ts';
import { defineTool } from './tool.ts';

const EditArgs = { files: MaybeStrings, since: Type.Optional(Type.String({ description: 'A git ref.' })) };

export const affected = defineTool({
  name: 'affected',
  description: 'The flows that these files touch, or with none, that the changes since a git ref touch.',
  effect: 'read',
  input: Strict(EditArgs),
  output: Type.Object({ flows: Strings, unmeasured: MaybeStrings, uncovered: MaybeStrings, why: MaybeString }),
  async handler(edit, { services: { root, log } }) {
    const { flows, unmeasured, uncovered } = await affectedFlows(root, new History([log.db]), edit);
    const why =
      flows.length > 0 ? undefined : uncovered.length > 0 ? 'No flow covers these files.' : 'No file has changed.';
    return { flows, unmeasured: some(unmeasured), uncovered: some(firstFiles(uncovered)), why };
  },
});

export const verifyChange = defineTool({
  name: 'verify_change',
  description: 'Replay the flows that an edit touches.',
  effect: 'write',
  input: Strict({ ...EditArgs, ...placeFields }),
  output: Type.Object({
    ...SuiteResult.properties,
    verified: MaybeString,
    uncovered: MaybeStrings,
    because: MaybeString,
  }),
  async handler({ files, since, ...place }, context) {
    const { root, log } = context.services;
    const find = () => affectedFlows(root, new History([log.db]), { files, since });
    const result = await verifyFlows({ names: (await find()).flows, ...place }, context);
    // The replays have shown what each flow covers.
    const { flows, uncovered } = await find();
    const isUnproved = flows.length === 0 && result.failed === 0;
    const verdict = isUnproved
      ? { verified: 'unknown', because: 'No flow covers this edit, so nothing is proved.' }
      : undefined;
    return { ...result, ...verdict, uncovered: some(firstFiles(uncovered)) };
  },
});
