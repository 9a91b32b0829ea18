// A list of invoices, as long as `?rows=` says.
import { memo, useState } from 'react';
import { createRoot } from 'react-dom/client';

const ROWS = Number(new URLSearchParams(location.search).get('rows'));

const Invoice = memo(function Invoice({ number }) {
  const [isPaid, setPaid] = useState(false);
  async function pay() {
    const response = await fetch('/api/payments', { method: 'POST', body: JSON.stringify({ number }) });
    setPaid((await response.json()).paid);
  }
  return (
    <li>
      <b>Invoice {number}</b> <span>{isPaid ? 'paid' : 'open'}</span> <button onClick={pay}>Pay {number}</button>
    </li>
  );
});

function Ledger() {
  const [first, setFirst] = useState(1);
  return (
    <main>
      <button id="next" onClick={() => setFirst(first + ROWS)}>
        Next page
      </button>
      <ul>
        {Array.from({ length: ROWS }, (_, index) => (
          <Invoice key={first + index} number={first + index} />
        ))}
      </ul>
    </main>
  );
}

createRoot(document.getElementById('root')).render(<Ledger />);
