import type { ReactNode } from 'react';
import { t } from '../../core/i18n/index.ts';
import { go, useNavigation } from '../app/navigation.ts';
import { Page, Scroller } from '../components/layout.tsx';
import { Tabs } from '../components/tabs.tsx';
import { MovingSettings } from '../moving-in/moving-settings.tsx';
import { Advanced } from './advanced.tsx';
import { AgentSettings } from './agents.tsx';
import { General } from './general.tsx';
import { Storage } from './storage.tsx';

export function SettingsScreen(): ReactNode {
  const chosen = useNavigation((now) => now.chosen.settings);
  const tabs = [
    { id: 'general', label: t('General'), content: <General /> },
    { id: 'agents', label: t('Agents'), content: <AgentSettings /> },
    { id: 'storage', label: t('Storage'), content: <Storage /> },
    { id: 'moving-in', label: t('Moving in'), content: <MovingSettings /> },
    { id: 'advanced', label: t('Advanced'), content: <Advanced /> },
  ];
  return (
    <Page title={t('Settings')}>
      <Tabs
        label={t('Settings')}
        selected={tabs.find(({ id }) => id === chosen)?.id ?? 'general'}
        onSelect={(id) => go({ screen: 'settings', id })}
        tabs={tabs.map((tab) => ({ ...tab, content: <Scroller label={tab.label}>{tab.content}</Scroller> }))}
      />
    </Page>
  );
}
