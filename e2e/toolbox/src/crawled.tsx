// Pages on which a crawl could take one control for another, or a working one for dead.
import { useRef, useState } from 'react';

const write = (path: string) => void fetch(path, { method: 'POST' });

export function Deletions() {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isRead, setRead] = useState(false);
  return (
    <main>
      <button onClick={() => write('/api/users/1')}>
        <svg className="lucide lucide-trash-2" width={16} height={16} />
      </button>
      <form action="/api/account/delete" onSubmit={(event) => (event.preventDefault(), write('/api/account'))}>
        <button>Confirm</button>
      </form>
      <button onClick={() => dialog.current?.showModal()}>Manage</button>
      <dialog ref={dialog} role="alertdialog" aria-label="Ann">
        <button onClick={() => write('/api/users/1')}>Continue</button>
      </dialog>
      <button onClick={() => setRead(true)}>Read</button>
      <output>{String(isRead)}</output>
    </main>
  );
}

const Save = ({ to }: { to: string }) => <button onClick={() => write(to)}>Save</button>;

export function Profile() {
  const [count, setCount] = useState(0);
  const isBilling = location.pathname === '/billing';
  return (
    <>
      <nav>
        <button onClick={() => setCount(count + 1)}>count is {count}</button>
        <a href="/billing">Billing</a>
      </nav>
      <Save to={isBilling ? '/api/500' : '/api/200'} />
    </>
  );
}

export function Quiet() {
  const [quantity, all] = [useRef<HTMLInputElement>(null), useRef<HTMLInputElement>(null)];
  return (
    <main>
      <input ref={quantity} type="number" aria-label="Quantity" />
      <button onClick={() => quantity.current?.stepUp()}>More</button>
      <input ref={all} type="checkbox" aria-label="All" />
      <button onClick={() => (all.current!.checked = !all.current!.checked)}>Toggle</button>
      <button>Nothing</button>
      <button popoverTarget="hint">Info</button>
      <p id="hint" popover="auto">
        Hello
      </p>
    </main>
  );
}

export const Links = () => (
  <main>
    <a href="/api/410">Broken</a> <a href="/elsewhere">More</a>
  </main>
);
