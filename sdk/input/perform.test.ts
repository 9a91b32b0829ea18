import { describe, expect, test, vi } from 'vitest';
import { userEvent } from 'vitest/browser';
import { act, byId, refusalOf, show, showFrame } from '../dom/testing/page.ts';
import { isGecko } from './gecko.ts';
import { checkAction, perform, prepareFor } from './perform.ts';

const TYPES =
  `pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu focusin focusout keydown keypress keyup
  beforeinput input change submit invalid cancel gotpointercapture lostpointercapture dragstart drop dragend`.split(
    /\s+/,
  );

/** The events that `gesture` causes on `html`, and the state that it leaves. */
async function record(html, gesture) {
  show(html);
  if (byId('d')) byId('b').focus();
  byId('d')?.showModal();
  const events = [];
  const listening = new AbortController();
  const note = (event) => {
    const { type, target, key, code, keyCode, inputType, data, button, buttons, detail, shiftKey, ctrlKey } = event;
    if (type === 'submit' || type === 'contextmenu') event.preventDefault();
    const fields = [
      key,
      code,
      keyCode,
      inputType,
      data,
      button,
      buttons,
      detail,
      shiftKey && 'shift',
      ctrlKey && 'ctrl',
    ];
    events.push([type, target.id, ...fields.filter(Boolean)].join(' '));
  };
  for (const type of TYPES) document.addEventListener(type, note, { capture: true, signal: listening.signal });
  await gesture();
  listening.abort();
  const state = [...document.querySelectorAll('body [id]')].map((el) =>
    [el.id, el.value ?? el.innerText, el.checked, el.open, el.selectionStart].join(),
  );
  return { events, state, focused: document.activeElement.id };
}

async function expectSameAsUser(html, real, ours) {
  const expected = await record(html, real);
  expect(expected.events).not.toEqual([]);
  expect(await record(html, ours)).toEqual(expected);
}

describe('the same events and effects as trusted input', () => {
  test.each([
    ['a button', '<button id=a>Go</button>'],
    ['the inside of a button', '<button id=a><b id=b>Go</b></button>'],
    ['a checkbox', '<input id=a type=checkbox>'],
    ['a label', '<label id=a for=b>Milk</label><input id=b type=checkbox>'],
    ['a summary', '<details id=b><summary id=a>More</summary>x</details>'],
    ['a submit button', '<form id=f><button id=a>Go</button></form>'],
    ['an invalid form', '<form id=f><input id=b required><button id=a>Go</button></form>'],
    ['a cancelled pointerdown', '<button id=a onpointerdown="event.preventDefault()">Go</button>'],
    ['a cancelled mousedown', '<button id=a onmousedown="event.preventDefault()">Go</button>'],
    ['a captured pointer', '<p id=b onpointerdown="this.setPointerCapture(event.pointerId)"><b id=a>Go</b></p>'],
  ])('click on %s', (_, html) =>
    expectSameAsUser(
      html,
      () => userEvent.click(byId('a')),
      () => act('click', 'a'),
    ),
  );

  const button = '<button id=a>Go</button>';
  // WebDriver BiDi takes no click count, and Firefox sees two single clicks.
  test.skipIf(isGecko)('dblclick', () =>
    expectSameAsUser(
      button,
      () => userEvent.dblClick(byId('a')),
      () => act('dblclick', 'a'),
    ),
  );
  test.each([{ button: 'right' }, { modifiers: ['Shift'] }])('click with %j', (args) =>
    expectSameAsUser(
      button,
      () => userEvent.click(byId('a'), args),
      () => act('click', 'a', args),
    ),
  );

  const FIELD = '<input id=a value="one two">';
  test.each([
    ['Enter', '<form id=f><input id=a><button id=b>Go</button></form>'],
    ['Enter', '<form id=f><input id=a></form>'],
    ['Enter', '<form id=f><input id=a><input></form>'],
    ['Enter', '<form id=f><input id=a><button disabled>Go</button></form>'],
    ['x Enter y Enter', '<form id=f><input id=a minlength=2><button id=b>Go</button></form>'],
    ['x Enter Tab', '<form id=f><input id=a></form><input id=b>'],
    ['x Enter y', '<textarea id=a></textarea>'],
    ['x Enter y Backspace', '<div id=a contenteditable></div>'],
    ['Enter Space', button],
    ['Enter', '<a id=a href="#x" onclick="return false">Go</a>'],
    ['Space', '<input id=a type=checkbox>'],
    ['x Tab', '<input id=a><input disabled><input hidden><input tabindex=-1><input id=b value=x>'],
    ['Tab Tab', '<input id=a tabindex=1><input id=b><input id=c tabindex=2>'],
    ['Tab Tab', '<input id=a><input id=b type=radio name=r><input id=c type=radio name=r checked><input id=e>'],
    ['Shift+Tab', '<button id=b>x</button><input id=a>'],
    ['Escape', '<button id=b>Open</button><dialog id=d><button id=a>x</button></dialog>'],
    ['ArrowDown ArrowDown', '<input id=a type=radio name=r checked><input id=b type=radio name=r>'],
    ['ArrowDown ArrowDown ArrowUp', '<select id=a><option>1<option disabled>2<option>3</select>'],
    ['ArrowRight End ArrowDown', '<input id=a type=range>'],
    ['End ArrowLeft Backspace Home Delete', FIELD],
    ['End Shift+ArrowLeft x', FIELD],
    ['Control+a Backspace', FIELD],
    ['End Control+ArrowLeft x Shift+Home ArrowRight y', FIELD],
    ['Control+End ArrowUp x Home ArrowDown y', '<textarea id=a>one two\nsix</textarea>'],
    ['a b c', '<input id=a maxlength=2>'],
    ['1 . 5 x', '<input id=a type=number>'],
    ['x', '<input id=a onkeydown="return false">'],
    ['x', '<input id=a onbeforeinput="return false">'],
  ])('press %s on %s', (keys, html) => {
    const chords = keys.split(' ');
    const spelled = chords.map((chord) =>
      chord
        .replace('Space', ' ')
        .replace(/^(\w+)\+(\w+)$|^(.+)$/, (_, held, key, alone) =>
          held ? `{${held}>}{${key}}{/${held}}` : `{${alone}}`,
        ),
    );
    return expectSameAsUser(
      html,
      async () => (byId('a').focus(), userEvent.keyboard(spelled.join(''))),
      async () => {
        byId('a').focus();
        for (const text of chords) await act('press', document.activeElement.id, { text });
      },
    );
  });

  // Firefox's driver starts a native drag and never drops it.
  test.skipIf(isGecko)('HTML5 drag', () =>
    expectSameAsUser(
      '<p id=a draggable=true ondragstart="event.dataTransfer.setData(`text`, `Milk`)">Milk</p><p id=b style="margin-top:99px" ondragover="return false" ondrop="this.textContent = event.dataTransfer.getData(`text`); return false">Bin</p>',
      () => userEvent.dragAndDrop(byId('a'), byId('b')),
      () => act('drag', 'a', { to: { text: 'Bin' } }),
    ),
  );
});

test('a plain click waits for nothing', async () => {
  show('<button id=a onclick="this.textContent = `Done`">Go</button>');
  const pace = vi.fn();
  await perform(byId('a'), 'click', {}, { pace });
  expect([byId('a').textContent, pace.mock.calls]).toEqual(['Done', []]);
});

test('fill replaces, respects maxlength, and reports one change', async () => {
  const { events } = await record('<input id=a value=old maxlength=3><input id=b>', async () => {
    await act('fill', 'a', { value: 'Zoë李' });
    await act('fill', 'b', { value: 'ab' });
  });
  expect(byId('a').value).toBe('Zoë');
  expect(events.filter((event) => event.startsWith('change'))).toEqual(['change a', 'change b']);
});

test.each([
  ['date', '2030-01-31'],
  ['range', '7'],
  ['color', '#ff0000'],
  ['number', '-1.5'],
  ['email', 'a@b.c'],
])('fills an input of type %s', async (type, value) => {
  show(`<input id=a type=${type} onchange="this.title = this.value">`);
  await act('fill', 'a', { value });
  expect(byId('a').title).toBe(value);
});

test('type appends, and follows focus from box to box', async () => {
  show('<input id=a type=email value=a@b><input id=b oninput="c.focus()"><input id=c>');
  await act('type', 'a', { text: '.c' });
  await act('type', 'b', { text: '4👩‍👩‍👧' });
  await act('press', 'a', { text: 'Control+a' });
  await act('press', 'a', { text: 'Control+c' });
  await act('press', 'b', { text: 'Control+a' });
  await act('press', 'b', { text: 'Control+v' });
  expect(['a', 'b', 'c'].map((id) => byId(id).value)).toEqual(['a@b.c', 'a@b.c', '👩‍👩‍👧']);
});

test('works in closed shadow roots and frames', async () => {
  show('<p id=host>Slotted</p>');
  const root = byId('host').attachShadow({ mode: 'closed' });
  root.innerHTML = '<input aria-label=Shadow><button onclick="this.title = 1"><slot></slot></button>';
  const frame = await showFrame(
    '<input aria-label=Framed><button onclick="this.title = event instanceof PointerEvent">Go</button>',
    'style="margin-top:900px"',
  );
  await act('type', { label: 'Shadow' }, { text: 'x' });
  await act('click', { role: 'button', name: 'Slotted' });
  await act('fill', { label: 'Framed' }, { value: 'y' });
  await act('click', { role: 'button', name: 'Go' });
  const read = ({ firstChild, lastChild }) => [firstChild.value, lastChild.title];
  expect([...read(root), ...read(frame.contentDocument.body)]).toEqual(['x', '1', 'y', 'true']);
});

test('focus that moves within a shadow root is reported once', async () => {
  show('<p id=host></p>');
  const root = byId('host').attachShadow({ mode: 'open' });
  root.innerHTML = '<input aria-label=One><input aria-label=Two onfocus="this.title += 1">';
  await act('focus', { label: 'One' });
  await act('focus', { label: 'Two' });
  expect(root.lastChild.title).toBe('1');
});

test('fill enters nothing when the page sends focus elsewhere', async () => {
  show('<input id=a onfocus="b.focus()"><input id=b>');
  await expect(act('fill', 'a', { value: 'x' })).rejects.toThrow('moved focus');
  expect(byId('b').value).toBe('');
});

test('several lines are one edit, and never an Enter', async () => {
  const { events } = await record('<form><textarea id=a maxlength=5>old</textarea><input id=b></form>', async () => {
    await act('fill', 'a', { value: 'a\r\nb\ncde' });
    await act('fill', 'b', { value: 'a\nb' });
  });
  expect([byId('a').value, byId('b').value]).toEqual(['a\nb\nc', 'a b']);
  expect(events.filter((event) => /^(input|submit)/.test(event))).toHaveLength(2);
});

test('survives a frame that goes away under the pointer', async () => {
  show('<button id=a onclick="this.title = 1">Outside</button>');
  await showFrame('<button onpointerdown="frameElement.remove()">Close</button>');
  await act('click', { text: 'Close' });
  await act('click', 'a');
  expect(byId('a').title).toBe('1');
});

test('select takes values and labels, and check is idempotent', async () => {
  show(
    '<select id=a multiple><option value=s>Small<option value=l>Large<option selected>Huge</select><label id=l><input id=b type=checkbox>x</label>',
  );
  await act('select', 'a', { value: ['s', 'large'] });
  await act('check', 'l');
  await act('check', 'b');
  expect([[...byId('a').selectedOptions].map(({ value }) => value), byId('b').checked]).toEqual([['s', 'l'], true]);
});

test.each([
  ['a hidden input', '<input id=a type=file hidden onchange="window.got = this.files[0]">'],
  [
    'a button',
    '<button id=a onclick="b.click()">Attach</button><input id=b type=file hidden onchange="window.got = this.files[0]">',
  ],
  ['a drop zone', '<p id=a ondragover="return false" ondrop="window.got = event.dataTransfer.files[0]">Drop</p>'],
])('uploads real bytes through %s', async (_, html) => {
  show(html);
  window.got = undefined;
  await act('upload', 'a', { path: 'a.png' }, { name: 'a.png', type: 'image/png', base64: btoa('\x89\0\xff') });
  expect([got.name, got.type, ...new Uint8Array(await got.arrayBuffer())]).toEqual(['a.png', 'image/png', 137, 0, 255]);
});

test.each([
  ['fill', '<button id=a></button>', { value: 'x' }],
  ['fill', '<input id=a>', {}],
  ['fill', '<input id=a type=date>', { value: '31/01/2030' }],
  ['press', '<input id=a>', { text: 'hello' }],
  ['click', '<input id=a>', { modifiers: ['Hyper'] }],
  ['select', '<select id=a><option>x</select>', { value: 'y' }],
  ['select', '<select id=a><option>x<option disabled>y</select>', { value: 'y' }],
  ['select', '<select id=a><option>x<option hidden>y</select>', { value: 'y' }],
  ['uncheck', '<input id=a type=radio>', {}],
  ['submit', '<input id=a>', {}],
  ['upload', '<input id=a type=file>', {}],
  ['drag', '<p id=a></p>', {}],
])('refuses %s on %s with %j', async (action, html, args) => {
  show(html);
  await prepareFor(action, args);
  expect(refusalOf(() => checkAction(byId('a'), action, args)).code).toBe('bad-argument');
});

test('a field that the app clears reports each entry, and not its clearing', async () => {
  show('<input id=a><button id=b>Go</button>');
  const entries = [];
  byId('a').onchange = ({ target }) => {
    entries.push(target.value);
    target.value = '';
  };
  await act('fill', 'a', { value: 'Tea' });
  await act('fill', 'a', { value: 'Tea' });
  await act('click', 'b');
  expect(entries).toEqual(['Tea', 'Tea']);
});

test('a click chooses its own option, though an earlier one has the same value', async () => {
  show('<select id=a size=3><option value="">None<option value="" id=b>Other</select>');
  await act('click', 'b');
  expect(byId('b').selected).toBe(true);
});

test('Enter submits a form with no button, whose second field is a slider', async () => {
  show('<form id=f><input id=a><input type=range></form>');
  const submitted = vi.fn((event) => event.preventDefault());
  byId('f').onsubmit = submitted;
  await act('press', 'a', { key: 'Enter' });
  expect(submitted).toHaveBeenCalledOnce();
});
