// The runtime's side of a panel that is showing: what it is given, and how it is kept apart from the app.
import { LIMITS } from '../../schema/constants.ts';
import { unknownCause } from '../cause/cause.ts';
import { summarize } from '../dom/describe.ts';
import { sourceOf } from '../dom/source.ts';
import { isControl } from '../dom/roles.ts';
import { behindPanel } from '../dom/roots.ts';
import { closest, frameOf } from '../dom/tree.ts';
import { elementAt } from '../input/aim.ts';
import { native, safely } from '../native.ts';
import { pageUrl } from '../observers/route.ts';
import { report, type Report } from '../report.ts';
import type { MountPanel, Panel, PanelServices } from './contract.ts';

export interface HostedPanel {
  show: Panel['show'];
  remove(): void;
  clearFrom(target: Element): void;
  /** Returns the function that gives it back. */
  takeFocus(): () => void;
  /** Keeps the panel's own input from the app. */
  isolate(event: FocusEvent): void;
}

const tell = (event: Report) => void report(event, true, unknownCause);

const pick: PanelServices['pick'] = (x, y) => {
  const hit = elementAt(document, x, y);
  if (!hit) return undefined;
  const el = closest(hit, isControl) ?? hit;
  const source = sourceOf(el)?.slice(0, LIMITS.noteChars);
  return { box: el.getBoundingClientRect(), element: summarize(el), source, url: pageUrl() };
};

export function hostPanel(mountPanel: MountPanel, recorder: PanelServices['recorder']): HostedPanel {
  const panel = mountPanel({ report: tell, later: native.setTimeout, pick, recorder });
  const { host } = panel;
  let isRestoringFocus = false;
  tell({ type: 'panel.opened', data: {} });
  return {
    show: (presentation) => panel.show(presentation),
    remove: () => host.remove(),
    clearFrom: (target) => safely(() => panel.avoid((frameOf(target) ?? target).getBoundingClientRect())),
    takeFocus() {
      if (document.activeElement !== host) return () => {};
      const giveBack = panel.releaseFocus();
      isRestoringFocus = true;
      behindPanel.focused?.focus({ preventScroll: true });
      isRestoringFocus = false;
      return giveBack;
    },
    isolate(event) {
      // A dialog that saw its focus leave would take it back.
      const takesFocus = event.relatedTarget === host && /^(focusout|blur)$/.test(event.type);
      if (event.type === 'blur' && event.target instanceof Element && event.target !== host)
        behindPanel.focused = takesFocus ? (event.composedPath()[0] as HTMLElement) : undefined;
      if (event.target !== host && !takesFocus && !isRestoringFocus) return;
      event.stopImmediatePropagation();
      if (event.isTrusted) panel.handle(event);
    },
  };
}
