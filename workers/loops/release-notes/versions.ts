import type { Tag } from '../../../core/capabilities/tags.ts';

interface Version {
  /** What stands before the number, apart from a "v". Each package of a monorepo has its own. */
  readonly line: string;
  readonly number: string;
  readonly preRelease: string;
}

const byNumber = new Intl.Collator('en', { numeric: true }).compare;

function versionOf(name: string): Version {
  const [, line = name, number = '', rest = ''] =
    /^(.*?)v?(\d+(?:\.\d+)+)(.*)$/i.exec(name) ?? /^(.*?)v?(\d+(?:-\d+)*)(.*)$/i.exec(name) ?? [];
  return { line, number, preRelease: rest.replace(/\+.*/, '') };
}

/** Earlier versions first, and a pre-release before its release. */
export function compareTags(a: Pick<Tag, 'name'>, b: Pick<Tag, 'name'>): number {
  const [x, y] = [versionOf(a.name), versionOf(b.name)];
  return (
    byNumber(x.number, y.number) ||
    Number(x.preRelease === '') - Number(y.preRelease === '') ||
    byNumber(x.preRelease, y.preRelease)
  );
}

/**
 * The tag that a release follows: the highest below it in its own line. That is not the newest, which
 * may be of another package or a later branch. A full release covers its pre-releases.
 */
export function tagBefore(tag: Tag, tags: readonly Tag[]): Tag | undefined {
  const { line, preRelease } = versionOf(tag.name);
  const earlier = tags
    .filter((other) => versionOf(other.name).line === line && compareTags(other, tag) < 0)
    .toSorted(compareTags);
  const lastRelease = earlier.findLast(({ name }) => versionOf(name).preRelease === '');
  return (preRelease === '' && lastRelease) || earlier.at(-1);
}

/** For a tag that begins a line, or has no number: the highest version that is named in another way. */
export function highestElsewhere(tag: Tag, tags: readonly Tag[]): Tag | undefined {
  const own = versionOf(tag.name);
  const elsewhere = tags.filter(({ name }) => {
    const { line, number } = versionOf(name);
    return number !== '' && line !== own.line;
  });
  return elsewhere.toSorted(compareTags).at(-1);
}
