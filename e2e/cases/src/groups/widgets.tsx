import { DndContext, useDraggable, useDroppable } from '@dnd-kit/core';
import * as Menu from '@radix-ui/react-dropdown-menu';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef, useState } from 'react';
import { useForm } from 'react-hook-form';
import { toast, Toaster } from 'sonner';
import { act, allOf, click, GO, SAVED, type Cases } from '../case.ts';
import { add, api, notes, say, send } from '../kit.ts';
import { draw, Go } from '../react-kit.tsx';

const sent = (requestMatches: object) => ({ net: { url: '/api/notes', status: 200, requestMatches } });

function NoteForm({ minLength }: { minLength: number }) {
  const { register, handleSubmit } = useForm();
  return (
    <form onSubmit={handleSubmit((note) => send(api('notes'), note))}>
      <input aria-label="Title" {...register('title', { minLength })} />
      <button>Go</button>
    </form>
  );
}

function Board() {
  const { setNodeRef, listeners, attributes } = useDraggable({ id: 'card' });
  return (
    <>
      <p ref={setNodeRef} {...listeners} {...attributes}>
        Card
      </p>
      <p ref={useDroppable({ id: 'done' }).setNodeRef} style={{ height: 100 }}>
        Done
      </p>
    </>
  );
}

function Rows({ count }: { count: number }) {
  const box = useRef(null);
  const rows = useVirtualizer({ count, getScrollElement: () => box.current, estimateSize: () => 20 });
  return (
    <div ref={box} style={{ height: 200, overflow: 'auto' }}>
      <div style={{ height: rows.getTotalSize(), position: 'relative' }}>
        {rows.getVirtualItems().map(({ index, start }) => (
          <div key={index} style={{ position: 'absolute', top: start, height: 20 }}>
            Row {index}
          </div>
        ))}
      </div>
    </div>
  );
}

function Fading({ onGone }: { onGone: () => unknown }) {
  const [isLeaving, setLeaving] = useState(false);
  return (
    <>
      <style>{'@keyframes fade { to { opacity: 0 } } .leaving { animation: fade 200ms }'}</style>
      <Go run={() => (say(), setLeaving(true))} />
      <p className={isLeaving ? 'leaving' : ''} onAnimationEnd={onGone}>
        Row
      </p>
    </>
  );
}

export const cases: Cases = {
  "a write in React's onAnimationEnd": {
    app: (isBroken) => draw(<Fading onGone={() => send(notes(isBroken))} />),
  },
  'react-hook-form: validation stops the submit': {
    app: (isBroken) => draw(<NoteForm minLength={isBroken ? 30 : 3} />),
    ask: (tab) =>
      act(
        tab,
        {
          steps: [
            { target: { label: 'Title' }, action: 'fill', args: { value: 'Tea' } },
            { target: GO, action: 'click' },
          ],
        },
        sent({ title: 'Tea' }),
      ),
  },
  'sonner: a promise toast that takes any answer for success': {
    app: (isBroken) =>
      draw(
        <>
          <Toaster />
          <Go run={() => toast.promise(send(notes(isBroken)), { loading: 'Saving', success: 'Saved' })} />
        </>,
      ),
  },
  'sonner: the wrong toast': {
    app: (isBroken) =>
      draw(
        <>
          <Toaster />
          <Go run={() => toast(isBroken ? 'Deleted' : 'Saved', { duration: 600 })} />
        </>,
      ),
  },
  'a menu item': {
    app: (isBroken) =>
      draw(
        <Menu.Root>
          <Menu.Trigger>Go</Menu.Trigger>
          <Menu.Portal>
            <Menu.Content>
              <Menu.Item onSelect={() => send(notes(isBroken))}>Archive</Menu.Item>
            </Menu.Content>
          </Menu.Portal>
        </Menu.Root>,
      ),
    async ask(tab) {
      await click(tab, { element: { role: 'menu' } });
      return click(tab, { element: { role: 'menu', absent: true } }, { role: 'menuitem', name: 'Archive' });
    },
  },
  'dnd-kit: a drop': {
    app: (isBroken) =>
      draw(
        <DndContext onDragEnd={({ over }) => over && (say(), send(notes(isBroken)))}>
          <Board />
        </DndContext>,
      ),
    ask: (tab) => act(tab, { target: { text: 'Card' }, action: 'drag', args: { to: { text: 'Done' } } }, SAVED),
  },
  'Tiptap: a debounced save': {
    async app(isBroken) {
      const [{ Editor }, { StarterKit }] = await Promise.all([import('@tiptap/core'), import('@tiptap/starter-kit')]);
      let timer: ReturnType<typeof setTimeout>;
      const editor = new Editor({ element: add('div'), extensions: [StarterKit] });
      editor.on('update', () => {
        const stale = editor.getText().slice(0, isBroken ? -1 : undefined);
        clearTimeout(timer);
        timer = setTimeout(() => send(api('notes'), { text: stale }), 400);
      });
    },
    ask: (tab) =>
      act(
        tab,
        { target: { role: 'textbox' }, action: 'type', args: { text: 'Tea' } },
        allOf(sent({ text: 'Tea' }), { text: 'Tea' }),
      ),
  },
  'a row that a virtual list has not drawn': {
    app: (isBroken) => draw(<Rows count={isBroken ? 1000 : 5} />),
    ask: (tab) =>
      tab.call('assert', { predicate: allOf({ text: 'Row 1' }, { text: 'Row 900', absent: true }), timeout_ms: 2500 }),
    broken: 'unknown',
    explains: { next: /scroll_to/ },
  },
};
