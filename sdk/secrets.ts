// Redaction is the daemon's job. The page only tells it which values were typed into secret fields.
import { isSecretField } from './dom/fields.ts';
import type { Patches, Realm } from './patch.ts';

const MOST_KEPT = 100;
let typed: string[] = [];

export function noteSecret(value: string): void {
  if (!value || typed.includes(value)) return;
  typed = [...typed, value.slice(0, 4096)].slice(-MOST_KEPT);
}

export const typedSecrets = (): string[] => typed;

export function observeSecrets(realm: Realm, patches: Patches): void {
  patches.listen(realm, 'input change', (event) => {
    const field = event.composedPath()[0] as HTMLInputElement;
    if (typeof field.value === 'string' && isSecretField(field)) noteSecret(field.value);
  });
}
