import { Component, memo, Suspense, use, useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot, hydrateRoot } from 'react-dom/client';
import { renderToString } from 'react-dom/server';
import { afterEach, expect, it, vi } from 'vitest';
import { createApp, h, ref } from 'vue';
import { componentState } from './component-state.ts';
import { componentStack } from './components.ts';
import { isHydrated } from './hydration.ts';

const container = () => document.body.appendChild(document.createElement('div'));
const button = () => document.querySelector('button');

afterEach(() => {
  document.body.replaceChildren();
  delete globalThis.__next_f;
});

it('names React components and reads their present state after any number of renders', () => {
  const Label = ({ children }) => <span dangerouslySetInnerHTML={{ __html: `<b>${children}</b>` }} />;
  const Counter = memo(function Counter() {
    const [count, setCount] = useState(0);
    return (
      <button onClick={() => setCount(count + 1)}>
        <Label>{count}</Label>
      </button>
    );
  });
  class Page extends Component {
    state = { open: true };
    render = () => (
      <main>
        <Counter />
      </main>
    );
  }
  flushSync(() => createRoot(container()).render(<Page />));
  expect(componentStack(document.querySelector('b'))).toEqual(['Label', 'Counter', 'Page']);
  expect(componentState(document.querySelector('main'))).toEqual({ component: 'Page', value: { open: true } });
  for (const count of [1, 2, 3]) {
    flushSync(() => button().click());
    expect(componentState(document.querySelector('b'))).toEqual({ component: 'Counter', value: [count] });
  }
});

it('names Vue components and reads their reactive state', () => {
  const Counter = {
    __file: '/src/Counter.vue',
    setup: () => ({ count: ref(2), save() {} }),
    render: () => h('button'),
  };
  createApp({ name: 'Shop', render: () => h(Counter) }).mount(container());
  expect(componentStack(button())).toEqual(['Counter', 'Shop']);
  expect(componentState(button())).toEqual({ component: 'Counter', value: { count: 2 } });
});

it('finds no component on a plain page, which is live at once', () => {
  expect(componentStack(container())).toEqual([]);
  expect(componentState(container())).toBeUndefined();
  expect(isHydrated(container())).toBe(true);
});

it('holds server markup back until React has hydrated it, boundary by boundary', async () => {
  const { promise: code, resolve: arrive } = Promise.withResolvers();
  const Late = ({ waits }) => (waits && use(code), (<button />));
  const App = ({ waits }) => (
    <main>
      <Suspense>
        <Late waits={waits} />
      </Suspense>
      <p />
    </main>
  );
  const root = container();
  root.innerHTML = renderToString(<App />);
  globalThis.__next_f = [];
  expect(isHydrated(root.querySelector('p'))).toBe(false);

  hydrateRoot(root, <App waits />);
  await vi.waitUntil(() => isHydrated(root.querySelector('p')), 10_000);
  expect(isHydrated(button())).toBe(false);
  arrive();
  await vi.waitUntil(() => isHydrated(button()), 10_000);
});
