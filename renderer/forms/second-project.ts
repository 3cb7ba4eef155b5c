import type { Field } from '../../core/fields.ts';

/** The repository beside a project, which matters only where the issues are somewhere else. */
export function isSecondProject(field: Field, siblings: readonly Field[]): boolean {
  return (
    field.capability === 'code' && siblings.some(({ kind, key }) => kind === 'project' && key !== field.key)
  );
}
