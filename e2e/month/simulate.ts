import { mkdirSync, writeFileSync } from 'node:fs';
import { HOUR, instant, MINUTE, SECOND } from '../../core/basics.ts';
import { inLedger, readGauges } from './gauges.ts';
import { openLaptop } from './laptop.ts';
import { openNetwork } from './network.ts';
import { standInOwner } from './owner.ts';
import { standInFor } from './seams.ts';
import { openServices } from './services.ts';
import { HOME, START } from './story.ts';

const RETENTION_DAYS = 7;
/** Longer than any back-off. */
const TIME_TO_RECOVER = 20 * MINUTE;

/** Sets the app up on a laptop. `play` has a story happen to it, and `record` is what was seen meanwhile. */
export async function openSimulation(dataFolder) {
  const start = instant(START + 12 * HOUR);
  const laptop = openLaptop(dataFolder, {
    start,
    zone: HOME,
    preferences: { retentionDays: RETENTION_DAYS },
  });
  const network = openNetwork(laptop);
  const services = openServices(laptop, network);
  const owner = standInOwner(laptop, network, services);
  standInFor(laptop, network, services);
  const record = {
    from: laptop.now(),
    zones: [{ since: 0, zone: HOME }],
    arrivals: [],
    /** Kept here, since the ledger lets them go after a week. */
    runs: new Map(),
    items: new Map(),
    unanswered: owner.unanswered,
    gauges: [],
    /** Runs and writes that were still waiting when nothing had been wrong for a while. */
    stalls: new Set(),
    /** When the app could not do all its work, or had only just become able to. */
    disturbed: [],
    blows: new Set(),
  };
  const disturb = (span = 0) => record.disturbed.push([laptop.now(), laptop.now() + span + TIME_TO_RECOVER]);
  const documents = (sql) => inLedger(laptop, (ask) => ask(sql).map(JSON.parse));

  function lookForStalls() {
    if (laptop.state !== 'awake' || record.disturbed.some(([, until]) => laptop.now() < until)) return;
    const runs = documents("SELECT doc FROM runs WHERE status IN ('waiting', 'interrupted')");
    for (const { id, reason } of runs) record.stalls.add(`${id}: ${reason}`);
    if (!laptop.workers.all().some(({ doing }) => doing === 'listening'))
      record.stalls.add(`${instant(laptop.now())}: the bot is not listening`);
  }

  async function open() {
    if (laptop.state === 'off') await laptop.start();
    if (laptop.state === 'asleep') laptop.wake();
    disturb();
  }

  const blows = {
    kill: () => laptop.kill().then(() => laptop.pass(20 * SECOND)),
    'kill worker': (worker) => worker.kill(),
    restart: () => laptop.quit().then(() => laptop.pass(10 * MINUTE)),
    nap: () => laptop.sleep().then(() => laptop.pass(40 * MINUTE)),
  };

  const deeds = {
    open,
    close: () => laptop.sleep(),
    quit: () => laptop.quit(),
    attend: () => owner.attend(),
    expire: (what) => owner.expire(what),
    lose: (loss) => network.losses.push(loss),
    arrive(kind, name) {
      services.arrive[kind](name);
      record.arrivals.push({ kind, name, at: laptop.now(), state: laptop.state });
    },
    /** A Mac with its lid shut wakes for a moment now and then. */
    async stir() {
      if (laptop.state !== 'asleep') return;
      laptop.wake();
      await laptop.pass(30 * SECOND);
      await laptop.sleep();
    },
    trouble(target, kind, span) {
      network.troubles.push({ target, kind, until: laptop.now() + span });
      if (target === 'everything' || target === 'team') services.chat.hangUp();
      disturb(span);
    },
    /** Lies in wait until a worker is at that point. */
    strike: (blow, during) => ambushes.push({ blow, during }),
    async pause(span) {
      await laptop.api('pause', { until: instant(laptop.clock.now() + span) });
      disturb(span);
    },
    clock(error) {
      laptop.setClockWrongBy(error);
      disturb();
    },
    async zone(zone) {
      // Nothing tells the app, which looks every five minutes. So it is changed between two quarters.
      if (laptop.state === 'awake')
        await laptop.passTo(Math.ceil(laptop.now() / (15 * MINUTE)) * 15 * MINUTE + MINUTE);
      laptop.clock.zone = zone;
      record.zones.push({ since: laptop.clock.now(), zone });
    },
    'look back'(day) {
      for (const { id, loop, status, reason, slots } of documents('SELECT doc FROM runs'))
        record.runs.set(id, { id, loop, status, reason, slots });
      for (const { title, outcome } of documents('SELECT doc FROM items')) record.items.set(title, outcome);
      record.gauges.push({ day, ...readGauges(laptop) });
      services.tidyUp();
    },
  };

  const ambushes = [];
  const victim = () => ambushes[0] && laptop.workers.all().find(({ doing }) => doing === ambushes[0].during);

  async function play(story) {
    for (const { at, does, with: given } of story) {
      while (await laptop.passTo(at, victim)) {
        const worker = victim();
        const { blow, during } = ambushes.shift();
        record.blows.add(`${blow} while ${during}`);
        disturb(HOUR);
        await blows[blow](worker);
        await open();
      }
      lookForStalls();
      await deeds[does](...given);
    }
  }

  fillLogs(laptop);
  await laptop.start();
  await owner.setUp();
  return { laptop, network, services, record, play };
}

/** As after years of use, so that the month sees them turn over. */
function fillLogs(laptop) {
  mkdirSync(laptop.path('logs'));
  for (const name of ['loopx', 'loopx.1', 'loopx.2', 'loopx.3'])
    writeFileSync(laptop.path('logs', `${name}.log`), '{}\n'.repeat(330_000));
}
