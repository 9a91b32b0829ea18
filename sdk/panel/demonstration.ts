import type { EventData } from '../../schema/events.ts';
import type { Cause } from '../cause/cause.ts';
import { loadExtras } from '../extras/load.ts';
import { native } from '../native.ts';
import { leaveDialogsToPerson } from '../observers/dialogs.ts';
import type { Patches } from '../patch.ts';
import { carry } from '../transport/handoff.ts';
import { present } from './loader.ts';
import type { Recorder } from './recorder.ts';

/** Listens ahead of the app on behalf of the recorder, and returns the function that loads it. */
export function observeDemonstration(
  patches: Patches,
  begin: (started: EventData<'action.started'>) => Cause,
): () => Promise<Recorder> {
  let recorder: Recorder | undefined;
  const carriedSteps: number | undefined = carry('demonstration', () => (recorder ? recorder.steps : carriedSteps));

  function beginStep(started: EventData<'action.started'>): Cause {
    const cause = begin(started);
    leaveDialogsToPerson();
    return cause;
  }

  async function load(): Promise<Recorder> {
    const { Recorder } = await loadExtras();
    return (recorder ??= new Recorder(carriedSteps, beginStep, present));
  }

  patches.listen(window, 'pointerdown click dblclick keydown input pagehide', (event) => recorder?.handle(event));
  if (carriedSteps !== undefined)
    load().catch((error: unknown) => native.warn('Reticle cannot go on recording:', error));
  return load;
}
