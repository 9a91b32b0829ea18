import { defaultKeymap } from '@codemirror/commands';
import { EditorView, keymap } from '@codemirror/view';
import { DndContext, PointerSensor, useDraggable, useDroppable, useSensor, useSensors } from '@dnd-kit/core';
import { registerRichText } from '@lexical/rich-text';
import * as Dialog from '@radix-ui/react-dialog';
import * as Menu from '@radix-ui/react-dropdown-menu';
import * as Select from '@radix-ui/react-select';
import { Editor } from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';
import { $getRoot, createEditor } from 'lexical';
import { useState } from 'react';
import * as Aria from 'react-aria-components';
import { useForm } from 'react-hook-form';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readPresence } from '../dom/presence.ts';
import { act, byId, render, show } from '../dom/testing/page.ts';

const shown = (query, state) => expect.poll(() => readPresence({ kind: 'element', query, state }).count);

test('a Radix menu opens by pointer and by keys', async () => {
  const chosen = vi.fn();
  render(
    <Menu.Root>
      <Menu.Trigger>Actions</Menu.Trigger>
      <Menu.Portal>
        <Menu.Content>
          {['Rename', 'Delete'].map((name) => (
            <Menu.Item key={name} onSelect={() => chosen(name)}>
              {name}
            </Menu.Item>
          ))}
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>,
  );
  await act('click', { name: 'Actions', role: 'button' });
  await shown({ role: 'menu' }).toBe(1);
  await act('click', { role: 'menuitem', name: 'Delete' });
  await shown({ name: 'Actions', role: 'button' }, 'focused').toBe(1);
  await act('press', { name: 'Actions', role: 'button' }, { text: 'Enter' });
  await shown({ role: 'menuitem', name: 'Rename' }, 'focused').toBe(1);
  await act('press', { role: 'menu' }, { text: 'Enter' });
  expect(chosen.mock.calls).toEqual([['Delete'], ['Rename']]);
});

test('a Radix select in a Radix dialog', async () => {
  const chosen = vi.fn();
  render(
    <Dialog.Root>
      <Dialog.Trigger>Edit</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay style={{ position: 'fixed', inset: 0 }} />
        <Dialog.Content aria-describedby={undefined} style={{ position: 'fixed', inset: 99 }}>
          <Dialog.Title>Order</Dialog.Title>
          <Select.Root onValueChange={chosen}>
            <Select.Trigger aria-label="Size">
              <Select.Value placeholder="Pick" />
            </Select.Trigger>
            <Select.Portal>
              <Select.Content>
                <Select.Viewport>
                  {['Small', 'Large'].map((name) => (
                    <Select.Item key={name} value={name}>
                      <Select.ItemText>{name}</Select.ItemText>
                    </Select.Item>
                  ))}
                </Select.Viewport>
              </Select.Content>
            </Select.Portal>
          </Select.Root>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>,
  );
  await act('click', { text: 'Edit' });
  await shown({ role: 'dialog', name: 'Order' }).toBe(1);
  await expect(act('click', { role: 'button', name: 'Edit' })).rejects.toThrow('blocked');
  await act('select', { role: 'combobox', name: 'Size' }, { value: 'Large' });
  expect(chosen.mock.calls).toEqual([['Large']]);
  await shown({ role: 'combobox', value: 'Large' }, 'focused').toBe(1);
  await act('press', { role: 'dialog' }, { text: 'Escape' });
  await shown({ role: 'dialog' }).toBe(0);
});

test('React Aria takes our pointer for a mouse', async () => {
  const heard = vi.fn();
  render(
    <>
      <Aria.Button onPress={({ pointerType }) => heard(pointerType)}>Go</Aria.Button>
      <Aria.Checkbox onChange={heard}>Agree</Aria.Checkbox>
      <Aria.ComboBox onSelectionChange={heard}>
        <Aria.Label>Fruit</Aria.Label>
        <Aria.Input />
        <Aria.Popover>
          <Aria.ListBox>
            <Aria.ListBoxItem id="apple">Apple</Aria.ListBoxItem>
            <Aria.ListBoxItem id="pear">Pear</Aria.ListBoxItem>
          </Aria.ListBox>
        </Aria.Popover>
      </Aria.ComboBox>
    </>,
  );
  await act('click', { role: 'button', name: 'Go' });
  await act('check', { role: 'checkbox', name: 'Agree' });
  await act('type', { role: 'combobox', name: 'Fruit' }, { text: 'pe' });
  await shown({ role: 'option' }).toBe(1);
  await act('click', { role: 'option', name: 'Pear' });
  expect(heard.mock.calls).toEqual([['mouse'], [true], ['pear']]);
});

test('react-hook-form and a controlled input get what was entered', async () => {
  const sent = vi.fn();
  function Form() {
    const { register, handleSubmit, formState } = useForm({ mode: 'onBlur' });
    const [code, setCode] = useState('');
    const [note, setNote] = useState('');
    return (
      <form onSubmit={handleSubmit((data) => sent({ ...data, code, note }))}>
        <input aria-label="Name" {...register('name', { required: true })} />
        {formState.errors.name && <p role="alert">Required</p>}
        <input aria-label="Day" type="date" {...register('day')} />
        <input aria-label="Code" value={code} onChange={({ target }) => setCode(target.value.toUpperCase())} />
        <textarea aria-label="Note" value={note} onChange={({ target }) => setNote(target.value)} />
        <button>Send</button>
      </form>
    );
  }
  render(<Form />);
  await act('blur', { label: 'Name' });
  await shown({ role: 'alert' }).toBe(1);
  await act('fill', { label: 'Name' }, { value: 'Zoë' });
  await act('fill', { label: 'Day' }, { value: '2030-01-31' });
  await act('fill', { label: 'Note' }, { value: 'a\nb' });
  await act('type', { label: 'Code' }, { text: 'ab\n' });
  await expect.poll(() => sent.mock.calls).toEqual([[{ name: 'Zoë', day: '2030-01-31', code: 'AB', note: 'a\nb' }]]);
});

const editors = {
  plain(element) {
    element.contentEditable = 'true';
    return () => element.innerText.trim();
  },
  Tiptap(element) {
    const editor = new Editor({ element, extensions: [StarterKit] });
    onTestFinished(() => editor.destroy());
    return () => editor.getText({ blockSeparator: '\n' });
  },
  Lexical(element) {
    const editor = createEditor();
    element.contentEditable = 'true';
    editor.setRootElement(element);
    onTestFinished(registerRichText(editor));
    return () => editor.read(() => $getRoot().getTextContent().replaceAll('\n\n', '\n'));
  },
  CodeMirror(parent) {
    const view = new EditorView({ parent, extensions: [keymap.of(defaultKeymap)] });
    onTestFinished(() => view.destroy());
    return () => view.state.doc.toString();
  },
};

test.each(Object.keys(editors))('the %s editor takes fill, type, keys and clear', async (name) => {
  show('<div id=editor></div><input id=other>');
  const read = editors[name](byId('editor'));
  const editor = { role: 'textbox', scope: '#editor' };
  await act('fill', editor, { value: 'Old\ntext' });
  await expect.poll(read).toBe('Old\ntext');
  await act('fill', editor, { value: 'One\n\ntwo' });
  // A blank line in a plain element reads as two.
  await expect.poll(read).toMatch(name === 'plain' ? /^One\n\n+two$/ : /^One\n\ntwo$/);
  await act('fill', editor, { value: 'Hello' });
  await expect.poll(read).toBe('Hello');
  await act('click', 'other');
  await act('type', editor, { text: ' you\nZoë!' });
  await act('press', editor, { text: 'Backspace' });
  await expect.poll(read).toBe('Hello you\nZoë');
  await act('clear', editor);
  await expect.poll(read).toBe('');
});

test('dnd-kit sees a drag past its activation distance', async () => {
  const dropped = vi.fn();
  function Card() {
    const { setNodeRef, listeners, transform } = useDraggable({ id: 'card' });
    return (
      <p ref={setNodeRef} {...listeners} style={{ translate: transform && `${transform.x}px ${transform.y}px` }}>
        Card
      </p>
    );
  }
  const Column = ({ id }) => (
    <div ref={useDroppable({ id }).setNodeRef} style={{ height: 120 }}>
      {id}
    </div>
  );
  function Board() {
    const sensors = useSensors(useSensor(PointerSensor, { activationConstraint: { distance: 8 } }));
    return (
      <DndContext sensors={sensors} onDragEnd={({ over }) => dropped(over?.id)}>
        <Card />
        <Column id="Doing" />
        <Column id="Done" />
      </DndContext>
    );
  }
  render(<Board />);
  await act('drag', { text: 'Card' }, { to: { text: 'Done' } });
  await expect.poll(() => dropped.mock.calls).toEqual([['Done']]);
});
