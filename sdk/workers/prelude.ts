// Runs in a worker before the app's script. The page classifies and delivers what it reports.
import { parseJson } from '../../schema/matching.ts';
import { currentCause, enter, newChain, rootCause, setAmbient, unknownCause, type Cause } from '../cause/cause.ts';
import { onLull, requestLull, unfinishedWork } from '../cause/work.ts';
import { nextTask } from '../native.ts';
import { setMocks } from '../network/mocks.ts';
import { observePlatform } from '../observers/platform.ts';
import { Patches } from '../patch.ts';
import { setSink } from '../report.ts';
import {
  BRIEFING_FRAGMENT,
  CauseBridge,
  controlIn,
  earlyChainId,
  wrapControl,
  type Briefing,
  type Control,
} from './protocol.ts';
import { hasUnseenWorker } from './watched-worker.ts';
import { observeWorkers } from './workers.ts';

const post = self.postMessage.bind(self) as (message: unknown) => void;
const send = (control: Control) => post(wrapControl(control));
const bridge = new CauseBridge();
const patches = new Patches();

const briefing = parseJson(decodeURIComponent(location.hash.slice(BRIEFING_FRAGMENT.length))) as Briefing | undefined;
setMocks(briefing?.mocks ?? []);
const creator = briefing ? bridge.unpack(briefing.cause) : newChain('worker');
let nextCause: Cause | undefined;
let received = 0;

function sendStatus(isClosing?: boolean): void {
  const work = unfinishedWork(({ isAction }) => isAction).map(({ what, request, cause }) => ({
    what,
    request,
    cause: bridge.pack(cause),
  }));
  send({ status: { received, work, isClosing, hasUnseen: hasUnseenWorker() } });
}

setSink((event, like, cause) => {
  send({ event, like, cause: bridge.pack(cause) });
  return false;
});
observePlatform(globalThis, patches);
if ('Worker' in globalThis) observeWorkers(globalThis, patches, briefing?.options ?? {});
onLull(sendStatus);

patches.listen<MessageEvent>(self, 'message', (event) => {
  const control = controlIn(event);
  if (control) {
    event.stopImmediatePropagation();
    if (control.mocks) setMocks(control.mocks);
    if (control.cause) nextCause = bridge.unpack(control.cause);
    return;
  }
  enter(nextCause ?? rootCause(earlyChainId(briefing?.link ?? '', received), true));
  received++;
  nextCause = undefined;
  requestLull();
});
patches.method(self, 'postMessage', (call) => {
  send({ cause: bridge.pack(currentCause()) });
  call();
});
patches.method(self, 'close', (call) => {
  sendStatus(true);
  call();
});

send({});
setAmbient(creator);
enter(creator);
nextTask(() => setAmbient(unknownCause));
requestLull();
