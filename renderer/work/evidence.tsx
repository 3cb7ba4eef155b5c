import { lazy, Suspense, type ReactNode } from 'react';
import type { Evidence } from '../../core/evidence.ts';
import { AgentName, AGENTS } from '../../core/agents.ts';
import { phrase, plural, t } from '../../core/i18n/index.ts';
import { Boundary } from '../components/boundary.tsx';
import { Glyph } from '../components/glyph.tsx';
import { Section } from '../components/layout.tsx';
import { Notice } from '../components/notice.tsx';
import type { State } from '../words/states.ts';
import { Checks } from './checks.tsx';

const Diff = lazy(() => import('./diff.tsx'));

const WITHOUT_FIX: Record<Evidence['withoutFix'], State> = {
  'tests-fail': { tone: 'good', word: phrase('The new tests fail without the fix.') },
  'tests-pass': {
    tone: 'attention',
    word: phrase('The new tests pass without the fix too, so they do not show it.'),
  },
  'no-new-tests': { tone: 'attention', word: phrase('The change adds no test.') },
  'not-run': { tone: 'skipped', word: phrase('The tests were not run without the fix.') },
};

export function EvidenceView({ evidence }: { evidence: Evidence }): ReactNode {
  const { baseWasGreen, withoutFix, review, checks, files } = evidence;
  return (
    <>
      <Section
        title={t('Evidence')}
        actions={<code className="muted small selectable">{evidence.commit.slice(0, 8)}</code>}
      >
        <ul className="findings selectable">
          {baseWasGreen !== undefined && (
            <>
              <li>
                <Glyph tone={baseWasGreen ? 'good' : 'attention'} />
                {baseWasGreen
                  ? t('The checks passed before the change.')
                  : t('The checks were already failing before the change.')}
              </li>
              <li>
                <Glyph tone={WITHOUT_FIX[withoutFix].tone} />
                {t(WITHOUT_FIX[withoutFix].word)}
              </li>
            </>
          )}
          {review && <Verdict {...review} />}
        </ul>
        <Checks checks={checks} />
      </Section>
      <Section title={plural(files.length, '{{count}} file changed', '{{count}} files changed')}>
        <Boundary>
          <Suspense>
            <Diff evidence={evidence} />
          </Suspense>
        </Boundary>
        {evidence.diffIsCut && (
          <Notice
            tone="attention"
            text={t('The change is too large to show in full. This is its beginning.')}
          />
        )}
      </Section>
    </>
  );
}

function Verdict({ agent, agrees, reason }: NonNullable<Evidence['review']>): ReactNode {
  const known = AgentName.safeParse(agent).data;
  const name = known ? AGENTS[known].title : agent;
  return (
    <li>
      <Glyph tone={agrees ? 'good' : 'failed'} />
      <div>
        <p>
          {agrees
            ? t('A separate reviewer ({{name}}) agrees.', { name })
            : t('A separate reviewer ({{name}}) objects.', { name })}
        </p>
        <p className="muted">{reason}</p>
      </div>
    </li>
  );
}
