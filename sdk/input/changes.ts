// The browser fires `change` for a script's edit only when the field loses focus. Enter and `fill` need it sooner.
import { realmOf, rootOf } from '../dom/tree.ts';
import type { Field } from './editing.ts';
import { fireChange } from './events.ts';

interface Edited {
  field: Field;
  /** Its value before the edits that no `change` has reported yet. A value that the app sets is no edit. */
  before?: string;
  /** The browser has nothing to report but what `commit` has. */
  isCommitted: boolean;
  listening: AbortController;
}

let edited: Edited | undefined;

function forget(): void {
  edited?.listening.abort();
  edited = undefined;
}

function track(field: Field): Edited {
  forget();
  const state: Edited = { field, isCommitted: false, listening: new AbortController() };
  const options = { capture: true, signal: state.listening.signal };
  const root = rootOf(field);
  const onChange = (event: Event) => {
    if (event.target !== field || !event.isTrusted) return;
    if (state.isCommitted) event.stopImmediatePropagation();
    state.before = undefined;
  };
  ('host' in root ? root : realmOf(field)).addEventListener('change', onChange, options);
  field.addEventListener('input', () => (state.isCommitted = false), options);
  field.addEventListener('blur', forget, options);
  return state;
}

export function noteEdit(field: Field): void {
  if (edited?.field !== field) edited = track(field);
  edited.before ??= field.value;
}

/** Fires `change` if the field was edited since it last did, as Enter and leaving the field do. */
export function commit(el: Element): void {
  if (edited?.field !== el || edited.before === undefined) return;
  const hasChanged = edited.before !== edited.field.value;
  edited.before = undefined;
  edited.isCommitted = true;
  if (hasChanged) fireChange(el);
}
