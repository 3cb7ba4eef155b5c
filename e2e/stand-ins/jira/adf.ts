const INLINE = ['text', 'hardBreak', 'mention', 'inlineCard', 'emoji'];
const NESTED = ['paragraph', 'bulletList', 'orderedList', 'codeBlock', 'mediaSingle'];
const CHILDREN = {
  doc: [...NESTED, 'heading', 'blockquote', 'rule', 'table', 'panel'],
  paragraph: INLINE,
  heading: INLINE,
  codeBlock: ['text'],
  bulletList: ['listItem'],
  orderedList: ['listItem'],
  listItem: NESTED,
  blockquote: NESTED,
};
const NEVER_EMPTY = ['bulletList', 'orderedList', 'listItem', 'blockquote'];

/** The rules of Atlassian's schema that a converter is likely to break. */
export function isValidAdf({ type, text, marks = [], content = [] }): boolean {
  const kinds = marks.map((mark) => mark.type);
  if (type === 'text') {
    const mixesCode = kinds.includes('code') && kinds.some((kind) => kind !== 'code' && kind !== 'link');
    return Boolean(text) && !mixesCode && new Set(kinds).size === kinds.length;
  }
  if (NEVER_EMPTY.includes(type) && content.length === 0) return false;
  if (type === 'listItem' && content[0].type.endsWith('List')) return false;
  return content.every((child) => CHILDREN[type]?.includes(child.type) && isValidAdf(child));
}

/** A paragraph for each text, and any other node as it is. */
export function adf(...blocks) {
  const content = blocks
    .filter(Boolean)
    .map((block) =>
      typeof block === 'string' ? { type: 'paragraph', content: [{ type: 'text', text: block }] } : block,
    );
  return { type: 'doc', version: 1, content };
}

/** A link as Jira's editor stores one that was pasted. */
export function smartLink(url: string) {
  return { type: 'paragraph', content: [{ type: 'inlineCard', attrs: { url } }] };
}
