import { useSyncExternalStore } from 'react';

const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** A choice that this browser remembers. The first of `choices` is the default. */
export function usePreference<Choice extends string>(name: string, choices: readonly [Choice, ...Choice[]]) {
  const stored = useSyncExternalStore(subscribe, () => localStorage.getItem(`reticle:${name}`));
  function choose(choice: string): void {
    localStorage.setItem(`reticle:${name}`, choice);
    for (const listener of listeners) listener();
  }
  return [choices.find((choice) => choice === stored) ?? choices[0], choose] as const;
}
