import type { Plugin } from 'vite';

const STUB = '\0left-out';

/**
 * electron-store loads a schema validator and a version parser for options that Loop X never gives it.
 * They were a fifth of main's code. Were one ever used, the store would fail to open, in every journey.
 */
export const leaveOutStoreExtras: Plugin = {
  name: 'leave-out-store-extras',
  enforce: 'pre',
  resolveId: {
    filter: { id: /^(?:ajv|ajv-formats|semver)(?:\/|$)/ },
    handler: (_, importer) => (importer?.includes('/node_modules/conf/') ? STUB : undefined),
  },
  load: {
    filter: { id: new RegExp(`^${STUB}$`) },
    handler: () => 'export const Ajv2020 = undefined; export default undefined;',
  },
};
