import { Ban, Check, Hand, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Permissions } from '../../core/api/loops.ts';
import { t } from '../../core/i18n/index.ts';

export function PermissionsCard({ can, asksFirst, cannot, protections }: Permissions): ReactNode {
  const groups = [
    { title: t('Can'), icon: <Check data-tone="good" />, sentences: can },
    { title: t('Asks you first'), icon: <Hand data-tone="attention" />, sentences: asksFirst },
    { title: t('Cannot'), icon: <Ban data-tone="skipped" />, sentences: cannot },
    { title: t('Enforced by'), icon: <ShieldCheck data-tone="good" />, sentences: protections },
  ];
  return (
    <div className="panel">
      {groups
        .filter(({ sentences }) => sentences.length > 0)
        .map(({ title, icon, sentences }) => (
          <div key={title} className="permission">
            <span className="muted">{title}</span>
            <ul className="findings selectable" aria-label={title}>
              {sentences.map((sentence) => (
                <li key={sentence}>
                  {icon}
                  {sentence}
                </li>
              ))}
            </ul>
          </div>
        ))}
    </div>
  );
}
