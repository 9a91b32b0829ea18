// One page for each group of tools, chosen by the path.
import { createRoot } from 'react-dom/client';
import { Controls, Elsewhere, Idle } from './controls.tsx';
import { Deletions, Links, Profile, Quiet } from './crawled.tsx';
import { Board, Lazy, Shell, Sticky } from './scrolled.tsx';
import { Input, Picture, Rows } from './surfaces.tsx';
import { Requests } from './requests.tsx';
import { Timers } from './timers.tsx';

const PAGES = {
  Billing: Profile,
  Board,
  Controls,
  Deletions,
  Elsewhere,
  Idle,
  Input,
  Lazy,
  Links,
  Picture,
  Profile,
  Quiet,
  Requests,
  Rows,
  Shell,
  Sticky,
  Timers,
};
const [, Page = Idle] = Object.entries(PAGES).find(([name]) => location.pathname === `/${name.toLowerCase()}`) ?? [];

createRoot(document.getElementById('root')!).render(<Page />);
