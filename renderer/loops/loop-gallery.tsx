import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LoopKind, LoopTemplate } from '../../core/api/loops.ts';
import { CAPABILITIES } from '../../core/capabilities/names.ts';
import { t } from '../../core/i18n/index.ts';
import { go } from '../app/navigation.ts';
import { api } from '../bridge/api.ts';
import { CancelButton, Dialog, showDialog, useClose } from '../components/dialogs.tsx';
import { GalleryCard } from '../components/gallery.tsx';
import { Chip } from '../components/layout.tsx';
import { Logo } from '../components/logo.tsx';
import { QueryProblem } from '../components/notice.tsx';
import { useAccounts, useLoopKinds } from '../data/queries.ts';
import { showImport } from '../kinds/custom/import.tsx';
import { showLoopEditor } from './loop-editor.tsx';

export function showLoopGallery(): void {
  showDialog(
    <Dialog title={t('New loop')} size="large">
      <div className="dialog-body">
        <LoopGallery />
      </div>
      <div className="dialog-footer">
        <CancelButton />
      </div>
    </Dialog>,
  );
}

export function LoopGallery(): ReactNode {
  const kinds = useLoopKinds();
  const connected = new Set(useAccounts().data?.flatMap(({ capabilities }) => capabilities));
  const close = useClose();

  function choose(kind: LoopKind, template?: LoopTemplate): void {
    close();
    showLoopEditor(kind, undefined, template);
  }

  async function trySample(): Promise<void> {
    const { id } = await api('sample.create', {});
    close();
    go({ screen: 'loops', id });
  }

  return (
    <div className="gallery">
      <QueryProblem query={kinds} />
      {kinds.data?.map((kind) => (
        <GalleryCard
          key={kind.kind}
          logo={<Logo name={kind.kind} isLoop />}
          name={t(kind.name)}
          summary={t(kind.summary)}
          run={() => choose(kind)}
        >
          {kind.needs.length > 0 && <span className="muted small">{t('Needs')}</span>}
          {kind.needs.map((need) => (
            <Chip key={need}>
              {connected.has(need) && <Check data-tone="good" aria-label={t('Connected')} />}
              {t(CAPABILITIES[need])}
            </Chip>
          ))}
        </GalleryCard>
      ))}
      {kinds.data?.flatMap((kind) =>
        kind.templates.map((template) => (
          <GalleryCard
            key={template.id}
            logo={<Logo name={template.id} isLoop />}
            name={t(template.name)}
            summary={t(template.summary)}
            run={() => choose(kind, template)}
          >
            <Chip>{t('Template')}</Chip>
          </GalleryCard>
        )),
      )}
      <GalleryCard
        logo={<Logo name="import" />}
        name={t('Import a loop')}
        summary={t('From a file that someone exported. It runs only once you have accepted what it does.')}
        run={() => {
          close();
          showImport();
        }}
      />
      <SampleCard run={trySample} />
    </div>
  );
}

export function SampleCard({ run }: { run: () => unknown }): ReactNode {
  return (
    <GalleryCard
      logo={<Logo name="sample" />}
      name={t('Sample project')}
      summary={t('A small repository with a few issues, to watch a loop at work.')}
      run={run}
    >
      <Chip>{t('No account needed')}</Chip>
    </GalleryCard>
  );
}
