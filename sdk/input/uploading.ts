import type { ActionArgs, UploadFile } from '../../schema/actions.ts';
import { isControl } from '../dom/roles.ts';
import { is, realmOf } from '../dom/tree.ts';
import { Patches } from '../patch.ts';
import { aim } from './aim.ts';
import { click } from './clicking.ts';
import { FILE_INPUT } from './controls.ts';
import { dropAlong, newTransfer } from './dragging.ts';
import { firePicked, type Pace } from './events.ts';

/** Clicks `el`, and catches the file input that the page opens for it. */
async function inputOpenedBy(el: Element, pace: Pace): Promise<Element | undefined> {
  const realm = realmOf(el);
  const patches = new Patches();
  let opened: Element | undefined;
  for (const method of ['click', 'showPicker'] as const)
    patches.method(realm.HTMLInputElement.prototype, method, (call, _args, input) => {
      if (input.matches(FILE_INPUT)) opened = input;
      else call();
    });
  try {
    await click(el, {}, pace);
    await pace();
  } finally {
    patches.stop();
  }
  return opened;
}

/** Hands a file to a file input, to the input that a button opens, or else drops it on the element. */
export async function upload(el: Element, args: ActionArgs, file: UploadFile | undefined, pace: Pace): Promise<void> {
  const bytes = file ? Uint8Array.from(atob(file.base64), (byte) => byte.charCodeAt(0)) : (args.content ?? '');
  const transfer = newTransfer(el);
  const type = args.type ?? file?.type ?? 'text/plain';
  transfer.items.add(new (realmOf(el).File)([bytes], args.name ?? file?.name ?? 'upload.txt', { type }));
  const input = el.matches(FILE_INPUT) ? el : isControl(el) ? await inputOpenedBy(el, pace) : undefined;
  if (!is(input, 'input')) return dropAlong(transfer, [aim(el)], pace);
  input.files = transfer.files;
  firePicked(input);
}
