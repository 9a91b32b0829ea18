import { QueryClient } from '@tanstack/query-core';
import { atom, createStore } from 'jotai/vanilla';
import { createPinia, defineStore } from 'pinia';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { Provider } from 'react-redux';
import { legacy_createStore } from 'redux';
import { writable } from 'svelte/store';
import { afterEach, expect, it, vi } from 'vitest';
import { createApp, nextTick } from 'vue';
import { registerStore } from '../api.ts';
import { hub } from '../hub.ts';
import { discoverStores } from './discovery.ts';
import { jotaiStore, piniaStore, svelteStore, tanstackQueryStore } from './sources.ts';

const container = () => document.body.appendChild(document.createElement('div'));
const useCart = defineStore('cart', { state: () => ({ count: 0 }) });

afterEach(() => {
  document.body.replaceChildren();
  hub.stores.clear();
});

const SOURCES = {
  'TanStack Query'() {
    const client = new QueryClient();
    return [
      tanstackQueryStore(client),
      (count) => client.setQueryData(['cart', 1.5], count),
      { 'cart/1_5': { data: 1 } },
    ];
  },
  Jotai() {
    const [store, count] = [createStore(), atom(0)];
    return [jotaiStore(store, { count }), (value) => store.set(count, value), { count: 1 }];
  },
  Pinia() {
    const cart = useCart(createPinia());
    return [piniaStore(cart), (count) => (cart.count = count), { count: 1 }];
  },
  Svelte() {
    const store = writable({ count: 0 });
    return [svelteStore(store), (count) => store.set({ count }), { count: 1 }];
  },
};

it.each(Object.keys(SOURCES))('reads a %s store and follows it until told to stop', async (name) => {
  const [source, set, state] = SOURCES[name]();
  const listener = vi.fn();
  const unsubscribe = source.subscribe(listener);
  expect(listener).not.toHaveBeenCalled();
  set(1);
  await nextTick();
  expect(listener).toHaveBeenCalled();
  expect(source.getState()).toMatchObject(state);
  unsubscribe();
  listener.mockClear();
  set(2);
  await nextTick();
  expect(listener).not.toHaveBeenCalled();
});

it('finds a Redux store, unless the app has registered it', () => {
  const store = legacy_createStore(() => ({ count: 3 }));
  flushSync(() =>
    createRoot(container()).render(
      <Provider store={store}>
        <p />
      </Provider>,
    ),
  );
  hub.stores.set('app', store);
  discoverStores();
  expect([...hub.stores.keys()]).toEqual(['app']);
  hub.stores.clear();
  discoverStores();
  expect(hub.stores.get('redux').getState()).toEqual({ count: 3 });
  registerStore('redux', () => 'chosen');
  discoverStores();
  expect(hub.stores.get('redux')()).toBe('chosen');
});

it('finds Pinia stores, also one that is first used later', () => {
  createApp({ setup: () => (useCart(), () => null) })
    .use(createPinia())
    .mount(container());
  discoverStores();
  defineStore('user', { state: () => ({ name: 'Ada' }) })();
  expect(Object.fromEntries([...hub.stores].map(([name, source]) => [name, { ...source.getState() }]))).toEqual({
    cart: { count: 0 },
    user: { name: 'Ada' },
  });
});

it.each([[undefined], [{ count: 1 }]])('warns of %j as a store, and leaves it out', (source) => {
  const warn = vi.spyOn(console, 'warn').mockImplementationOnce(() => {});
  registerStore('cart', source);
  expect(warn).toHaveBeenLastCalledWith(expect.stringContaining('"cart"'));
  expect(hub.stores.size).toBe(0);
});
