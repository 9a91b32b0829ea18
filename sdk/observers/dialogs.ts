import { currentCause } from '../cause/cause.ts';
import { namesSecret } from '../dom/fields.ts';
import type { Patches, Realm } from '../patch.ts';
import { report } from '../report.ts';
import { noteSecret } from '../secrets.ts';
import { toText } from '../values.ts';

let instruction: string | undefined;
let isPersonActing = false;

/** How the current action wants its dialogs answered. With none, they are dismissed. */
export function answerDialogsWith(answer: string | undefined): void {
  instruction = answer;
  isPersonActing = false;
}

/** The current action is a person's, which is being recorded. */
export function leaveDialogsToPerson(): void {
  isPersonActing = true;
}

export function observeDialogs(realm: Realm, patches: Patches, isAgentDriving: () => boolean): void {
  for (const kind of ['alert', 'confirm', 'prompt'] as const) {
    patches.method(realm, kind, (call, args: unknown[]) => {
      const isAccepted = instruction !== undefined && instruction !== 'dismiss';
      const typed = instruction === 'accept' ? toText(args[1] ?? '') : instruction;
      const answers = { alert: undefined, confirm: isAccepted, prompt: isAccepted ? typed : null };
      // A person who is using the app answers their own dialogs.
      const isOurs = !isPersonActing && (currentCause().chain.isAction || isAgentDriving());
      const answer = isOurs ? answers[kind] : call();
      if (typeof answer === 'string' && namesSecret(toText(args[0] ?? ''))) noteSecret(answer);
      const outcome = answer === false || answer === null ? 'dismissed' : 'accepted';
      report({ type: 'dialog.opened', data: { kind, message: toText(args[0] ?? ''), answer: outcome } });
      return answer;
    });
  }
}
