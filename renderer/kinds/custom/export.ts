import { describeFields } from '../../../core/fields.ts';
import { series, t } from '../../../core/i18n/index.ts';
import { PersonalProject } from '../../../core/loops/custom/project.ts';
import { api } from '../../bridge/api.ts';
import { saveFile } from '../../bridge/save-file.ts';
import { toast } from '../../components/toasts.tsx';

export async function exportLoop(id: string): Promise<void> {
  const { leftOut, ...file } = await api('custom.export', { id });
  saveFile(file);
  const kept = describeFields(PersonalProject).filter(({ key }) => leftOut.includes(key));
  if (kept.length > 0)
    toast(t('Left out of the file: {{names}}.', { names: series(kept.map(({ label }) => t(label))) }));
}
