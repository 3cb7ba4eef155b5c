import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString } from 'mdast-util-to-string';
import type { Harmless } from './manifest.ts';

type Content = ReturnType<typeof fromMarkdown>['children'][number];
type Marks = NonNullable<Harmless['marks']>;

/** Markdown as Atlassian Document Format. What Jira would act on, or refuse, stays as the text it was. */
export function markdownToAdf(markdown: string): { type: 'doc'; version: 1; content: Harmless[] } {
  const sourceOf = ({ position }: Content): string =>
    markdown.slice(position?.start.offset, position?.end.offset);

  /** Jira takes headings, rules and quotes at the top level only. */
  function block(node: Content, isTop: boolean): Harmless {
    if (node.type === 'paragraph') return { type: 'paragraph', content: inlines(node.children, []) };
    if (node.type === 'code') {
      return {
        type: 'codeBlock',
        ...(node.lang && { attrs: { language: node.lang } }),
        content: text(node.value, []),
      };
    }
    if (node.type === 'list') {
      const content = node.children.map(({ children }): Harmless => ({
        type: 'listItem',
        content: nested(children),
      }));
      return node.ordered
        ? { type: 'orderedList', attrs: { order: node.start ?? 1 }, content }
        : { type: 'bulletList', content };
    }
    if (isTop && node.type === 'heading')
      return { type: 'heading', attrs: { level: node.depth }, content: inlines(node.children, []) };
    if (isTop && node.type === 'thematicBreak') return { type: 'rule' };
    if (isTop && node.type === 'blockquote') return { type: 'blockquote', content: nested(node.children) };
    return { type: 'paragraph', content: lines(sourceOf(node), []) };
  }

  /** Never empty, and never with a list first. */
  function nested(children: readonly Content[]): Harmless[] {
    const blocks = children.map((child) => block(child, false));
    const opensWell = children[0] !== undefined && children[0].type !== 'list';
    return opensWell ? blocks : [{ type: 'paragraph', content: [] }, ...blocks];
  }

  function inlines(nodes: readonly Content[], marks: Marks): Harmless[] {
    const adding = (mark: Marks[number]): Marks => [...marks.filter(({ type }) => type !== mark.type), mark];
    return nodes.flatMap((node): Harmless[] => {
      if (node.type === 'text') return lines(node.value, marks);
      if (node.type === 'break') return [{ type: 'hardBreak' }];
      if (node.type === 'strong') return inlines(node.children, adding({ type: 'strong' }));
      if (node.type === 'emphasis') return inlines(node.children, adding({ type: 'em' }));
      // Code goes with no mark but a link.
      if (node.type === 'inlineCode')
        return text(node.value, [...marks.filter(({ type }) => type === 'link'), { type: 'code' }]);
      if (node.type === 'link' && /^https?:\/\//i.test(node.url) && toString(node))
        return inlines(node.children, adding({ type: 'link', attrs: { href: node.url } }));
      return lines(sourceOf(node), marks);
    });
  }

  return {
    type: 'doc',
    version: 1,
    content: fromMarkdown(markdown).children.map((node) => block(node, true)),
  };
}

function lines(value: string, marks: Marks): Harmless[] {
  return value
    .split('\n')
    .flatMap((line, at): Harmless[] => [
      ...(at > 0 ? [{ type: 'hardBreak' } as const] : []),
      ...text(line, marks),
    ]);
}

/** Jira refuses a text node that is empty. */
function text(value: string, marks: Marks): Harmless[] {
  return value === '' ? [] : [{ type: 'text', text: value, ...(marks.length > 0 && { marks }) }];
}
