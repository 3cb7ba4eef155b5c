import type { ReactNode } from 'react';
import type { BotView } from '../../../core/api/bots.ts';
import type { BotSettings } from '../../../core/bots/settings.ts';
import { t } from '../../../core/i18n/index.ts';
import { Chip, Section } from '../../components/layout.tsx';

/** Each person's questions against their budget. The owner has none. */
export function People({ bot, settings }: { bot: BotView; settings: BotSettings }): ReactNode {
  const { teammates, perHour, perDay } = settings;
  const people = bot.usage.toSorted((a, b) => Number(b.isOwner) - Number(a.isOwner) || b.day - a.day);
  return (
    <Section title={t('People')}>
      <p className="muted">
        {teammates
          ? t('Teammates get read-only answers: {{perHour}} an hour and {{perDay}} a day each.', {
              perHour,
              perDay,
            })
          : t('Only you may use it. Edit the bot to let teammates in.')}
      </p>
      {people.length > 0 && (
        <div className="panel">
          <table className="table">
            <thead>
              <tr>
                <th>{t('Asked by')}</th>
                <th>{t('Last hour')}</th>
                <th>{t('Last 24 hours')}</th>
              </tr>
            </thead>
            <tbody>
              {people.map(({ id, name, isOwner, hour, day }) => (
                <tr key={id}>
                  <td className="selectable bot-words">
                    {name} {isOwner && <Chip>{t('Owner')}</Chip>}
                  </td>
                  <Use count={hour} most={isOwner ? undefined : perHour} />
                  <Use count={day} most={isOwner ? undefined : perDay} />
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </Section>
  );
}

function Use({ count, most }: { count: number; most: number | undefined }): ReactNode {
  if (most === undefined) return <td>{count}</td>;
  if (count < most) return <td>{`${count} / ${most}`}</td>;
  return <td data-tone="attention">{`${t('Used up')} · ${count} / ${most}`}</td>;
}
