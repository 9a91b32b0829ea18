import { expect, test } from 'vitest';
import { leavesApp } from './controls.ts';
import { looksDangerous } from './danger.ts';
import { routeOf } from './identity.ts';

const inDialog = (title: string, isAlert = false, text = '') => ({ dialog: { title, text, isAlert } });

test.each([
  [{ name: 'Delete row' }, true],
  [{ name: '🗑️' }, true],
  [{ name: '×', testid: 'removeItem' }, true],
  [{ name: 'Bye', attrs: { href: '/auth/sign_out' } }, true],
  [{ name: 'Löschen', attrs: { class: 'btn btn-danger' } }, true],
  [{ name: 'Cancel subscription' }, true],
  [{ around: { icon: 'lucide lucide-trash2' } }, true],
  [{ around: { icon: 'ArrowDropDownIcon drop-shadow' } }, false],
  [{ name: 'Confirm', around: { submits: '/api/account/delete' } }, true],
  [{ name: 'Yes', around: inDialog('Delete Ann?') }, true],
  [{ name: 'Yes', around: inDialog('Ann', false, 'This cannot be undone.') }, true],
  [{ name: 'Weiter', around: inDialog('Ann löschen?', true) }, true],
  [{ name: 'Cancel', around: inDialog('Cancel the order?', true) }, true],
  [{ name: 'Cancel', around: inDialog('Delete Ann?', true) }, false],
  [{ around: { icon: 'lucide-x', ...inDialog('Delete Ann?', true) } }, false],
  [{ name: 'Save', around: inDialog('Edit Ann') }, false],
  [{ name: 'Cancel' }, false],
  [{ name: 'Reorder' }, false],
  [{ name: 'Open dropdown', attrs: { class: 'drop-shadow aria-invalid:border-destructive' } }, false],
])('%o looks dangerous: %s', (control, isDangerous) => {
  expect(looksDangerous({ ref: 'e1', ...control })).toBe(isDangerous);
});

test.each([
  [{ href: '/about' }, false],
  [{ href: '#top' }, false],
  [{ href: 'javascript:void 0' }, false],
  [{ href: '//localhost:4000/' }, true],
  [{ href: 'mailto:a@example.com' }, true],
  [{ href: '/report', target: '_blank' }, true],
  [{ href: '/report.csv', download: '' }, true],
])('a link with %o leaves the app: %s', (attrs, leaves) => {
  expect(leavesApp({ ref: 'e1', attrs }, 'http://localhost:3000/home')).toBe(leaves);
});

test.each([
  ['http://localhost:3000/users/42/edit?tab=1', '/users/:id/edit'],
  ['/orders/3f2b8c1e-0a4d-4e5f-9b6a-7c8d9e0f1a2b', '/orders/:id'],
  ['file:///app/index.html#/todos/7?all', '/app/index.html#/todos/:id'],
  ['/v2/step1#', '/v2/step1'],
])('the route of %s is %s', (url, route) => {
  expect(routeOf(url)).toBe(route);
});
