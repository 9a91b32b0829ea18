import { act, actAndWait, actSequence } from './act.ts';
import { affected, verifyChange } from './affected.ts';
import { annotate } from './annotate.ts';
import { assert, waitFor } from './assert.ts';
import { baseline } from './baseline.ts';
import { clock, networkMock, viewport } from './conditions.ts';
import { consoleTool } from './console.ts';
import { coverage } from './coverage.ts';
import { crawl } from './crawl.ts';
import { flowSaveRecorded } from './demonstrations.ts';
import { capabilities, domain } from './domain.ts';
import { animations, explore, scrollTo } from './exploring.ts';
import { feedback } from './feedback.ts';
import { flowHeal, flowReplay } from './flow-replays.ts';
import { flowVerify } from './flow-verify.ts';
import { flow, flowSave } from './flows.ts';
import { context, project, sql } from './history.ts';
import { lease } from './lease.ts';
import { navigate } from './navigate.ts';
import { network } from './network.ts';
import { observe } from './observe.ts';
import { inspect, query, snapshot, state, storage } from './page-reads.ts';
import { screenshot, visualDiff } from './pictures.ts';
import { record, replay } from './recordings.ts';
import { session, sessions } from './sessions.ts';
import type { Tool } from './tool.ts';

/** Every tool, one to a line, in the order of the reference. */
export const tools: Tool[] = [
  // Page
  sessions,
  navigate,
  snapshot,
  query,
  inspect,
  state,
  storage,
  capabilities,
  animations,
  explore,
  scrollTo,
  // Act and judge
  act,
  actSequence,
  actAndWait,
  assert,
  waitFor,
  // Log
  observe,
  network,
  consoleTool,
  sql,
  project,
  context,
  // Conditions and pictures
  clock,
  networkMock,
  viewport,
  lease,
  screenshot,
  visualDiff,
  baseline,
  // Flows
  record,
  replay,
  annotate,
  flowSave,
  flowSaveRecorded,
  flow,
  flowReplay,
  flowHeal,
  flowVerify,
  affected,
  verifyChange,
  domain,
  coverage,
  crawl,
  // People
  session,
  feedback,
];
