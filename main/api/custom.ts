import type { customCalls } from '../../core/api/custom.ts';
import { reachOf } from '../../core/loops/custom/reach.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import type { Context } from '../context.ts';
import { exportLoop } from '../custom/export.ts';
import { importLoop, readLoopFile } from '../custom/import.ts';
import { acceptTerms, termsOf } from '../custom/terms.ts';

export function customHandlers(context: Context): Handlers<typeof customCalls> {
  return {
    'custom.export': ({ id }) => exportLoop(context, id),
    'custom.read'({ text }) {
      const file = readLoopFile(text);
      return { ...file, needs: [...reachOf(file.settings).needs] };
    },
    'custom.import': (request) => importLoop(context, request),
    'custom.terms': ({ id }) => termsOf(context, id),
    'custom.accept': ({ id, code }) => acceptTerms(context, id, code),
  };
}
