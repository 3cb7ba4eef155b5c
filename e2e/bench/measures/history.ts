// Two apps with a loop of every kind, one with 1,000 runs and one with 100,000, take turns at opening each screen
// and at each search, in the real window. A time runs from the click or the key until the answers are laid out,
// and is the median of ten after one that loads the code. The figures are those of the worst screen and search.
import { median, note } from '../beside/compare.ts';
import { LONG_HISTORY, SHORT_HISTORY } from '../load/history.ts';
import { timeAct, type Act } from '../load/in-page.ts';
import { addEveryLoop, withOffice, type Office } from '../load/office.ts';
import { RARE } from '../load/past-run.ts';
import type { Figure, Measure } from '../measure.ts';

const ROUNDS = 10;

/** The last act is timed, and `shows` must then match. */
interface Case {
  readonly acts: readonly Act[];
  readonly shows: string;
}

const screen = (text: string): Act => ({ click: '.sidebar-row', text });
const view = (text: string): Act => ({ click: '.segmented button', text });
const tab = (text: string): Act => ({ click: '[role=tab]', text });
const result = (value: string): Act => ({ field: '.filters select:has([value=failed])', value });
const typed = (value: string): Act => ({ field: '.search input', value });
const opening = (name: string, shows = `h1:text-is("${name}")`): Case => ({
  acts: [screen(name === 'Goals' ? 'Review' : 'Goals'), screen(name)],
  shows,
});
const inside = (name: string, shows: string, ...acts: Act[]): Case => ({
  acts: [...opening(name).acts, ...acts],
  shows,
});

const A_PAGE = '[role=option][aria-setsize="100"]';
const ONE = '[role=option][aria-setsize="1"]';
const NONE = 'text=No run matches';

const SCREENS: Readonly<Record<string, Case>> = {
  Today: opening('Today', '.recent-items li'),
  ...Object.fromEntries(
    ['Review', 'Loops', 'Goals', 'Connectors', 'Settings'].map((name) => [name, opening(name)]),
  ),
  Activity: opening('Activity', A_PAGE),
  'Activity, Charts': inside('Activity', '.chart', view('Charts')),
  'Activity, Assistant': inside('Activity', 'textarea', view('Assistant')),
  'Activity, under way': inside('Activity', NONE, result('open')),
  'Activity, Timeline': inside('Activity', 'text=It is due.', tab('Timeline')),
  'Activity, Receipt': inside('Activity', 'text=new items', tab('Receipt')),
  'Loops, Results': inside('Loops', '.mail-list', tab('Results')),
  'Loops, Progress': inside('Loops', 'text=Recent runs', tab('Progress')),
};

const SEARCHES: Readonly<Record<string, Case>> = {
  'a common word': inside('Activity', A_PAGE, typed('invoice')),
  'one letter': inside('Activity', A_PAGE, typed('v')),
  'a rare word': inside('Activity', ONE, typed(RARE.english)),
  'a miss': inside('Activity', NONE, typed('giraffe')),
  'two common words that never meet': inside('Activity', NONE, typed('handled nothing')),
  'a common word that no failed run has': inside('Activity', NONE, result('failed'), typed('nothing')),
  'a common Chinese word': inside('Activity', A_PAGE, typed('登录')),
  'a rare Chinese word': inside('Activity', ONE, typed(RARE.chinese)),
  'a Chinese miss': inside('Activity', NONE, typed('天气')),
  'a miss of one Chinese character': inside('Activity', NONE, typed('龙')),
};

export const measure: Measure = () =>
  withOffice(SHORT_HISTORY, (short) =>
    withOffice(LONG_HISTORY, async (long) => {
      for (const office of [short, long]) await addEveryLoop(office);
      return [
        ...(await compare('Opening a screen', SCREENS, short, long)),
        ...(await compare('Searching', SEARCHES, short, long)),
      ];
    }),
  );

async function compare(
  what: string,
  cases: Readonly<Record<string, Case>>,
  short: Office,
  long: Office,
): Promise<Figure[]> {
  const times: number[] = [];
  const ratios: number[] = [];
  for (const [name, one] of Object.entries(cases)) {
    const samples = new Map<Office, number[]>([
      [short, []],
      [long, []],
    ]);
    for (let round = 0; round <= ROUNDS; round++) {
      // Whichever goes second may meet the other's painting, so they take turns at that too.
      for (const office of round % 2 ? [short, long] : [long, short])
        samples.get(office)?.push(await time(office, one, round === 0));
    }
    const [few = NaN, many = NaN] = [...samples.values()].map((all) => median(all.slice(1)));
    note(`${what}, ${name}, with 1,000 and 100,000 runs`, [few, many], 'ms');
    times.push(many);
    ratios.push(many / few);
  }
  return [
    { name: `${what} with 100,000 runs (× the time with 1,000)`, value: Math.max(...ratios), goal: 1.5 },
    { name: `${what} with 100,000 runs (ms)`, value: Math.max(...times), goal: 100 },
  ];
}

/** Only the first time may wait, for code to load. Later, a time that ended too early would be caught here. */
async function time({ page }: Office, { acts, shows }: Case, isFirst: boolean): Promise<number> {
  let last = NaN;
  for (const act of acts) last = await page.evaluate(timeAct, act);
  if (isFirst) await page.locator(shows).first().waitFor({ state: 'attached' });
  else if ((await page.locator(shows).count()) === 0) throw new Error(`The page does not show ${shows}.`);
  return last;
}
