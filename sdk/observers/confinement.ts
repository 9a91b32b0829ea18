import { native } from '../native.ts';
import { Patches } from '../patch.ts';
import { report } from '../report.ts';

let current: Patches | undefined;

/** For a while, keeps the tab on its origin and lets it open no other. Each attempt is reported as a popup. */
export function confine(forMs: number): void {
  current?.stop();
  if (forMs === 0) return;
  const patches = new Patches();
  current = patches;
  const turnBack = (url: string) => report({ type: 'popup.opened', data: { url: url.slice(0, 2048) } });
  patches.listen<NavigateEvent>(window.navigation, 'navigate', (event) => {
    if (new URL(event.destination.url).origin === location.origin) return;
    event.preventDefault();
    turnBack(event.destination.url);
  });
  patches.method(window, 'open', (_call, [url = '']) => {
    turnBack(String(url));
    return null;
  });
  native.setTimeout(patches.stop, forMs);
}
