import { Play, Plus, Repeat, Search, Target } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  Autocomplete,
  Dialog,
  Header,
  Input,
  Menu,
  MenuSection,
  Modal,
  ModalOverlay,
  TextField,
  useFilter,
} from 'react-aria-components';
import { Screen } from '../../core/api/app.ts';
import type { LoopView } from '../../core/api/loops.ts';
import { t } from '../../core/i18n/index.ts';
import { askQuestionCommand } from '../activity/ask-question.tsx';
import { assistantCommand } from '../assistant/command.ts';
import { CommandItem } from '../components/command-menu.tsx';
import { showDialog, useClose } from '../components/dialogs.tsx';
import { showConnectorGallery } from '../connectors/connector-gallery.tsx';
import { useGoals, useStatus } from '../data/queries.ts';
import { newGoalCommand } from '../goals/goal-editor.tsx';
import { startRun } from '../loops/loop-commands.tsx';
import { showLoopGallery } from '../loops/loop-gallery.tsx';
import { pauseAllCommands } from '../loops/pause-commands.ts';
import { offeredCommands, type Command } from './commands.ts';
import { go } from './navigation.ts';
import { SCREENS } from './screens.ts';

export function showPalette(): void {
  showDialog(<Palette forSelection={offeredCommands()} />);
}

function Palette({ forSelection }: { forSelection: readonly Command[] }): ReactNode {
  const close = useClose();
  const status = useStatus().data;
  const { contains } = useFilter({ sensitivity: 'base' });
  const matches = (label: string, typed: string) => typed.split(/\s+/).every((word) => contains(label, word));

  const general: Command[] = [
    { label: t('New loop…'), icon: Plus, keys: 'mod+n', run: showLoopGallery },
    newGoalCommand(),
    { label: t('Add a connector…'), icon: Plus, run: showConnectorGallery },
    assistantCommand(),
    askQuestionCommand(),
    ...pauseAllCommands(status?.paused ?? false),
  ];
  const screens = Screen.options.map((screen) => ({
    ...SCREENS[screen],
    label: t(SCREENS[screen].label),
    run: () => go({ screen }),
  }));
  const goals = (useGoals().data ?? []).map(({ id, title }) => ({
    label: t('Open {{loop}}', { loop: title }),
    icon: Target,
    run: () => go({ screen: 'goals', id }),
  }));
  const groups = [
    { title: t('For the selection'), commands: forSelection },
    { title: t('Go to'), commands: screens },
    { title: t('General'), commands: general },
    { title: t('Loops'), commands: status?.loops.flatMap(commandsFor) ?? [] },
    { title: t('Goals'), commands: goals },
  ].filter(({ commands }) => commands.length > 0);

  return (
    <ModalOverlay className="overlay high" isOpen isDismissable onOpenChange={close}>
      <Modal className="modal">
        <Dialog className="dialog palette" aria-label={t('Commands')}>
          <Autocomplete filter={matches}>
            <TextField className="palette-search" aria-label={t('Search commands')} autoFocus>
              <Search />
              <Input placeholder={t('Search commands')} />
            </TextField>
            <section className="palette-list" aria-label={t('Commands')} tabIndex={0}>
              <Menu
                className="menu"
                autoFocus="first"
                onAction={close}
                renderEmptyState={() => <p className="menu-item muted">{t('No command matches.')}</p>}
              >
                {groups.map(({ title, commands }) => (
                  <MenuSection key={title}>
                    <Header className="menu-heading">{title}</Header>
                    {commands.map((command, index) => (
                      <CommandItem key={index} command={command} />
                    ))}
                  </MenuSection>
                ))}
              </Menu>
            </section>
          </Autocomplete>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}

function commandsFor({ id, title, bot }: LoopView): Command[] {
  return [
    { label: t('Open {{loop}}', { loop: title }), icon: Repeat, run: () => go({ screen: 'loops', id }) },
    ...(bot
      ? []
      : [{ label: t('Run {{loop}} now', { loop: title }), icon: Play, run: () => startRun({ loop: id }) }]),
  ];
}
