import { OWN_ATTRIBUTE } from '../../schema/constants.ts';
import { currentCause, isWork, type Chain } from '../cause/cause.ts';
import { noteLayoutChange } from '../cause/layout.ts';
import { isBackground, likeOf } from '../cause/likeness.ts';
import { trackShadowRoots } from '../dom/roots.ts';
import { shorten } from '../dom/text.ts';
import { native, safely } from '../native.ts';
import type { Patches, Realm } from '../patch.ts';
import { report } from '../report.ts';
import { awaitCssEnds } from './animations.ts';
import { awaitLoads } from './loads.ts';

/** Larger batches are never taken for background, and only this many records are looked at. */
const SAMPLE = 24;
const REPORT_EVERY_MS = 250;
const OPTIONS = { subtree: true, childList: true, attributes: true, characterData: true };

const isOwn = (node: Node | undefined) =>
  node?.nodeType === Node.ELEMENT_NODE && (node as Element).hasAttribute(OWN_ATTRIBUTE);

const isOwnRecord = ({ target, addedNodes, removedNodes, attributeName }: MutationRecord) =>
  isOwn(target) || isOwn(addedNodes[0]) || isOwn(removedNodes[0]) || attributeName?.startsWith('data-reticle-');

/** The start of a node's text, without reading all of a large subtree. Redaction needs each cut marked. */
function leadingText(node: Node): string {
  if (node.nodeType !== Node.ELEMENT_NODE) return shorten(node.nodeValue ?? '');
  if (/^(SCRIPT|STYLE|TEXTAREA)$/.test(node.nodeName)) return '';
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  let text = '';
  for (let nodes = 0; nodes < 8 && text.length < 80 && walker.nextNode(); nodes++)
    text += shorten(walker.currentNode.nodeValue ?? '');
  return text;
}

function textOf(record: MutationRecord): string {
  const node = record.type === 'characterData' ? record.target : record.addedNodes[0];
  return node ? leadingText(node) : '';
}

/** Returns a function that watches the realm's current document: a frame's window can outlive its first one. */
export function observeDom(
  realm: Realm,
  patches: Patches,
  onChange: (background: boolean) => void,
  onRoot: (root: Node) => void,
): () => void {
  const reportedAt = new WeakMap<Chain, number>();

  function onRecords(records: MutationRecord[]): void {
    const sample = records.slice(0, SAMPLE).filter((record) => !isOwnRecord(record));
    if (sample.length === 0 && records.length <= SAMPLE) return;
    const cause = currentCause();
    const texts = sample.map(textOf);
    const likes = new Set(
      sample.map((record, index) => likeOf(`dom ${record.target.nodeName} ${record.attributeName ?? texts[index]}`)),
    );
    const background = [...likes].map((like) => isBackground(cause, like)).every(Boolean) && records.length <= SAMPLE;
    if (isWork(cause)) {
      awaitLoads(realm, sample);
      new Set(sample.flatMap(({ target, addedNodes }) => [target, addedNodes[0] ?? target])).forEach(awaitCssEnds);
    }
    noteLayoutChange();

    const now = native.now();
    const gapMs = cause.chain.isAction && !background ? REPORT_EVERY_MS / 5 : REPORT_EVERY_MS;
    if (now - (reportedAt.get(cause.chain) ?? -Infinity) >= gapMs && !(background && cause.borrowed)) {
      reportedAt.set(cause.chain, now);
      report(
        { type: 'dom.changed', data: { mutations: records.length, text: texts.find((text) => text.trim()) } },
        background,
      );
    }
    onChange(background);
  }

  const observer = new MutationObserver((records) => safely(() => onRecords(records)));
  patches.onStop(() => observer.disconnect());
  const watch = (root: Node) => {
    if (isOwn((root as ShadowRoot).host)) return;
    observer.observe(root, OPTIONS);
    onRoot(root);
  };
  trackShadowRoots(realm, patches, watch);
  watch(realm.document);
  return () => watch(realm.document);
}
