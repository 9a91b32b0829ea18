// A search of a large page takes about a millisecond, and one action makes dozens. So answers are kept until the tree changes.
const MOST_ANSWERS = 200;

interface Memory {
  observer: MutationObserver;
  answers: Map<string, unknown>;
}

const memories = new WeakMap<ParentNode, Memory>();

/** The observer stops at the first change, so a busy page pays for it once for each read. */
function answersAbout(under: ParentNode): Map<string, unknown> {
  const known = memories.get(under);
  if (known?.observer.takeRecords().length === 0 && known.answers.size < MOST_ANSWERS) return known.answers;
  known?.observer.disconnect();
  const observer = new MutationObserver(() => {
    observer.disconnect();
    memories.delete(under);
  });
  // A selector may name ancestors of `under`.
  observer.observe(under.getRootNode(), { subtree: true, childList: true, attributes: true });
  const answers = new Map<string, unknown>();
  memories.set(under, { observer, answers });
  return answers;
}

function remembered<T>(under: ParentNode, question: string, search: () => T): T {
  const isWholePage = under.nodeType === Node.DOCUMENT_NODE || under === under.ownerDocument?.body;
  // A pseudo-class can change with no mutation.
  if (!isWholePage || question.includes(':')) return search();
  const answers = answersAbout(under);
  if (!answers.has(question)) answers.set(question, search());
  return answers.get(question) as T;
}

/** Whether anything in one tree matches. */
export const occursIn = (under: ParentNode, selector: string): boolean =>
  remembered(under, `any ${selector}`, () => under.querySelector(selector) !== null);

/** The matches in one tree. */
export const matchesIn = (under: ParentNode, selector: string): NodeListOf<Element> =>
  remembered(under, `all ${selector}`, () => under.querySelectorAll(selector));
