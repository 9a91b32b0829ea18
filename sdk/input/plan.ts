import type { ActionArgs, UploadFile } from '../../schema/actions.ts';
import { summarize } from '../dom/describe.ts';
import { Refusal } from '../refusal.ts';
import { isPicker } from './editing.ts';
import type { Pace } from './events.ts';

export interface ActionContext {
  pace: Pace;
  file?: UploadFile;
}

/** Checks an action's arguments against its element, and returns the gesture. Nothing is dispatched until that runs. */
export type Plan = (el: Element, args: ActionArgs, target: Element) => (context: ActionContext) => Promise<void> | void;

export function refuse(message: string, el?: Element): never {
  throw new Refusal('bad-argument', message, el && { element: summarize(el) });
}

const PICKER_FORMS =
  'date 2030-01-31, time 13:45, datetime-local 2030-01-31T13:45, month 2030-01, week 2030-W05, color #rrggbb, range a number on its scale';

function canHold(picker: HTMLInputElement, text: string): boolean {
  const probe = picker.cloneNode() as HTMLInputElement;
  probe.value = text;
  if (picker.type === 'range') return Number(probe.value) === Number(text);
  return picker.type === 'color' ? probe.value === text.toLowerCase() : probe.value !== '';
}

export function textFor(el: Element, text: ActionArgs['value'], usage: string): string {
  if (typeof text !== 'string') refuse(usage);
  if (isPicker(el) && text && !canHold(el, text))
    refuse(`This input cannot hold that value. Send: ${PICKER_FORMS}.`, el);
  return text;
}
