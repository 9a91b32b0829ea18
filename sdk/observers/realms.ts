// Watches the page's window, and each same-origin frame as part of it.
import { trackDeliveries } from '../cause/deliveries.ts';
import { trackLayout } from '../cause/layout.ts';
import { trackUserInput } from '../cause/user-input.ts';
import type { Windows } from '../claims/windows.ts';
import { observeFrames } from '../frames/frames.ts';
import { attributeMessagesWhile } from '../frames/peer-messages.ts';
import type { ConnectOptions } from '../hub.ts';
import { safely } from '../native.ts';
import { Patches, type Realm } from '../patch.ts';
import { observeSecrets } from '../secrets.ts';
import { observeWorkers } from '../workers/workers.ts';
import { observeAnimations, observeShadowAnimations } from './animations.ts';
import { observeDialogs } from './dialogs.ts';
import { observeDom } from './dom.ts';
import { observeFrameNavigation } from './frame-navigation.ts';
import { observePlatform } from './platform.ts';
import { observePopups } from './popups.ts';
import { observeWebStorage } from './storage.ts';
import { trackSubmissions } from './submissions.ts';

/** Returns the function that adopts a frame. */
export function observeRealms(root: Patches, windows: Windows, options: ConnectOptions): (realm: Realm) => void {
  // A frame's window object stays the same across its navigations; its `Object` does not.
  const watched = new WeakMap<object, () => void>();
  const frames = new Set<WeakRef<Patches>>();
  const roots = new WeakSet<Node>();
  root.onStop(() => frames.forEach((frame) => frame.deref()?.stop()));

  function adoptFramesOf(realm: Realm): void {
    const { window } = realm;
    for (let index = 0; index < window.length; index++) adopt(window[index] as unknown as Realm);
  }

  function watchRoot(node: Node): void {
    if (roots.has(node)) return;
    roots.add(node);
    if (node.nodeType === Node.DOCUMENT_FRAGMENT_NODE) observeShadowAnimations(node as ShadowRoot);
    node.addEventListener(
      'load',
      ({ target }) => adopt((target as HTMLIFrameElement).contentWindow as unknown as Realm),
      true,
    );
  }

  function observe(realm: Realm, patches: Patches): () => void {
    observePlatform(realm, patches);
    for (const observer of [
      trackUserInput,
      trackLayout,
      trackDeliveries,
      observeWebStorage,
      observeAnimations,
      observePopups,
      trackSubmissions,
      observeFrameNavigation,
      observeSecrets,
    ])
      safely(() => observer(realm, patches));
    observeFrames(realm, patches, {
      onReading: (background, cause) => windows.reread(['text', 'element', 'state', 'storage'], background, cause),
      onRules: ({ keys = [] }) =>
        (options.redact = { ...options.redact, keys: [...new Set([...(options.redact?.keys ?? []), ...keys])] }),
    });
    safely(() => observeWorkers(realm, patches, options));
    safely(() => observeDialogs(realm, patches, () => windows.isOpen));
    const onChange = (background: boolean) => {
      adoptFramesOf(realm);
      windows.reread(['text', 'element'], background);
    };
    return observeDom(realm, patches, onChange, watchRoot);
  }

  function adopt(realm: Realm): void {
    // A foreign frame throws on the first read.
    safely(() => {
      if (root.signal.aborted) return;
      const watchDocument = watched.get(realm.Object);
      if (watchDocument) return roots.has(realm.document) || watchDocument();
      const patches = realm === globalThis ? root : new Patches();
      for (const frame of frames) if (!frame.deref()) frames.delete(frame);
      if (patches !== root) frames.add(new WeakRef(patches));
      watched.set(realm.Object, observe(realm, patches));
      return adoptFramesOf(realm);
    });
  }

  attributeMessagesWhile(() => windows.isOpen);
  adopt(globalThis);
  return adopt;
}
