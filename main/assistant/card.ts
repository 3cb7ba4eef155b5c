import { AGENTS } from '../../core/agents.ts';
import type { OfferView } from '../../core/api/assistant.ts';
import type { Settings } from '../../core/basics.ts';
import type { WritesMode } from '../../core/effects.ts';
import type { Field } from '../../core/fields.ts';
import { currentLanguage, phrase, t } from '../../core/i18n/index.ts';
import type { LoopConfig } from '../../core/loop-config.ts';
import { describePermissions } from '../../core/policy.ts';
import { scheduleInWords } from '../../core/schedule-words.ts';
import type { Context } from '../context.ts';
import { writerOf } from '../effects/door.ts';
import type { Offer, Plan } from '../ledger/conversations.ts';
import { Entries, fieldsOf, manifestOf, titleOf } from '../loops/kinds.ts';

type Fact = OfferView['facts'][number];
type Wording = Omit<OfferView, 'id' | 'conversation' | 'state' | 'run'>;

const WRITES: Readonly<Record<WritesMode, string>> = {
  act: phrase('It writes under your name without asking.'),
  ask: phrase('It asks you before it writes.'),
  rehearse: phrase('It does the work and writes nothing.'),
};

/** No word of the agent's is in a title, a note or a label. Its values appear as facts, whole. */
export function offerView(context: Context, { id, conversation, state, run, plan }: Offer): OfferView {
  const wording = wordingOf(context, plan);
  return { id, conversation, state, run, ...wording, facts: wording.facts.filter(({ value }) => value) };
}

function wordingOf(context: Context, plan: Plan): Wording {
  if (plan.type === 'research') {
    const note = t('The question goes to a search service. Nothing else of this conversation does.');
    return { title: t('Research a question'), note, facts: [fact(t('Question'), plan.question)] };
  }
  const { loop } = plan;
  const which = fact(t('Loop'), `${titleOf(loop)} (${loop.id})`);
  switch (plan.type) {
    case 'run': {
      const canWrite = manifestOf(loop).effects.length > 0;
      return {
        title: plan.url ? t('Work this issue') : t('Run this loop now'),
        note: canWrite ? t(WRITES[plan.rehearse ? 'rehearse' : loop.writes]) : undefined,
        facts: [{ ...fact(t('Issue address'), plan.url), isCode: true }, which, ...accountFacts(loop)],
      };
    }
    case 'pause': {
      const style = { timeZone: context.clock.timeZone(), dateStyle: 'full', timeStyle: 'short' } as const;
      const until = plan.until && new Date(plan.until).toLocaleString(currentLanguage(), style);
      return {
        title: t('Pause this loop'),
        facts: [which, fact(t('Pause ends'), until ?? t('When you resume it'))],
      };
    }
    case 'resume':
      return { title: t('Resume this loop'), facts: [which] };
    case 'loop':
      return newLoopWording(context, loop, plan.instructions);
  }
}

function newLoopWording(context: Context, loop: LoopConfig, instructions?: string): Wording {
  const kind = manifestOf(loop);
  const settings = settingFacts(fieldsOf(loop.kind), loop.settings);
  const rehearses = loop.writes === 'rehearse';
  return {
    title: t('Add a loop: {{kind}}', { kind: t(kind.name) }),
    note: rehearses ? t('It starts in rehearsal, and writes nothing until you turn it on.') : undefined,
    facts: [
      fact(t('Name'), `${titleOf(loop)} (${loop.id})`),
      fact(t('Schedule'), scheduleInWords(loop.schedule)),
      fact(t('Time zone'), loop.tz),
      ...accountFacts(loop),
      fact(t('Agent'), kind.mode && AGENTS[loop.agent].title),
      ...settings,
      fact(t('Instructions'), instructions),
    ],
    loop,
    instructions,
    permissions: describePermissions(writerOf(context, loop)),
  };
}

function accountFacts({ use, notify }: LoopConfig): Fact[] {
  return [
    fact(t('Works with'), use.join(', ')),
    fact(t('Notify via'), notify.join(', ') || t('This app only')),
  ];
}

/** Every setting that is not at its default. */
function settingFacts(fields: readonly Field[], settings: Settings): Fact[] {
  return fields.flatMap((field) => {
    const value = settings[field.key];
    if (value === undefined) return [];
    const { fields: inner } = field;
    if (inner) return Entries.parse(value).flatMap((entry) => settingFacts(inner, entry));
    return {
      ...fact(t(field.label), valueText(field, value) || t('None')),
      isCode: field.kind === 'command',
    };
  });
}

function valueText(field: Field, value: unknown): string {
  if (typeof value === 'boolean') return value ? t('On') : t('Off');
  if (Array.isArray(value)) return value.map((entry) => valueText(field, entry)).join('\n');
  if (typeof value !== 'string') return JSON.stringify(value);
  const choice = field.choices?.find((each) => each.value === value);
  return choice ? t(choice.label) : value;
}

function fact(label: string, value = ''): Fact {
  return { label, value };
}
