// Which controls a crawl leaves alone unless it is told otherwise.
import type { ListedControl } from '../../schema/controls.ts';

const DANGEROUS = new RegExp(
  `\\b(${[
    'delete|remove|destroy|erase|wipe|purge|drop(?! (down|up|shadow))|trash|discard|reset|clear all|archive',
    'danger|destructive|revoke|deactivate|disable|disconnect|suspend|ban|unsubscribe|terminate|shut ?down|leave',
    '(cancel|close)( my| your| this| the)? (account|subscription|plan|order|booking|membership)',
    'pay|buy|purchase|check ?out|place order|subscribe|upgrade|transfer|withdraw|refund|charge',
    'send|invite|publish|deploy|merge|(log|sign) ?(out|off)',
  ].join('|')})\\b|🗑`,
  'iu',
);
const WARNING = /are you sure|(cannot|can.t) be undone|permanently|irreversible/i;
const DISMISSAL =
  /^(cancel|close( dialog| modal)?|dismiss|no(,? (thanks|cancel|keep.*))?|not now|keep( it| editing)?|(go )?back|never ?mind|[x×✕✖])$/i;
const CLOSING_ICON = /\b(x|xmark|close|times)\b/i;

const spaced = (...parts: (string | null | undefined)[]) =>
  parts
    .join(' ')
    .replace(/([a-z])([A-Z\d])/g, '$1 $2')
    .replace(/[-_]/g, ' ');

function dismisses({ name, text, around }: ListedControl): boolean {
  const label = name ?? text;
  if (label === undefined) return CLOSING_ICON.test(spaced(around?.icon));
  // Under "Cancel the order?", Cancel may be the yes.
  const isAsked =
    /^(cancel|close)$/i.test(label) && around?.dialog?.title.toLowerCase().startsWith(label.toLowerCase());
  return DISMISSAL.test(label) && !isAsked;
}

export function looksDangerous(control: ListedControl): boolean {
  const { name, text, testid, attrs, around: { dialog, submits, icon } = {} } = control;
  // A utility class with a variant, such as `aria-invalid:border-destructive`, is on every button of its kit.
  const look = /(^|\s)[\w-]*(danger|destructive)(\s|$)/.test(attrs?.class ?? '') ? 'danger' : '';
  if (DANGEROUS.test(spaced(name, text, testid, attrs?.href, look, icon, submits))) return true;
  if (!dialog || dismisses(control)) return false;
  return dialog.isAlert || DANGEROUS.test(spaced(dialog.title)) || WARNING.test(dialog.text);
}
