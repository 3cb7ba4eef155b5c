import { z } from 'zod';

const DEEPEST = 40;

/** A node of Atlassian Document Format. Its children are parsed as they are reached, so depth has a limit. */
const Node = z.object({
  type: z.string(),
  text: z.string().default(''),
  attrs: z.record(z.string(), z.unknown()).catch({}),
  marks: z
    .array(z.object({ type: z.string(), attrs: z.object({ href: z.string() }).optional().catch(undefined) }))
    .catch([]),
  content: z.array(z.unknown()).catch([]),
});
type Node = z.infer<typeof Node>;

const WRAPPERS: ReadonlyMap<string, string> = new Map([
  ['code', '`'],
  ['strong', '**'],
  ['em', '_'],
  ['strike', '~~'],
]);

/** An embedded file has no address, only the name of its attachment. */
export const ATTACHMENT = 'attachment:';

/** As Markdown for an agent to read. A node of a kind that is new keeps its text. */
export function adfToMarkdown(document: unknown): string {
  return render(document, 0).trim();
}

function render(value: unknown, depth: number): string {
  const node = Node.safeParse(value).data;
  if (!node || depth > DEEPEST) return '';
  const children = node.content.map((child) => render(child, depth + 1));
  const blocks = children.filter(Boolean).join('\n\n');
  const attribute = (name: string): string =>
    z
      .union([z.string(), z.number().transform(String)])
      .catch('')
      .parse(node.attrs[name]);

  switch (node.type) {
    case 'text':
      return marked(node);
    case 'paragraph':
    case 'decisionItem':
      return children.join('');
    case 'heading':
      return `${'#'.repeat(z.int().min(1).max(6).catch(1).parse(node.attrs.level))} ${children.join('')}`;
    case 'hardBreak':
      return '\n';
    case 'rule':
      return '---';
    case 'codeBlock':
      return fenced(children.join(''), attribute('language'));
    case 'blockquote':
    case 'panel':
      return blocks.replace(/^/gm, '> ');
    case 'bulletList':
    case 'taskList':
    case 'decisionList':
      return children.map((child) => listItem('-', child)).join('\n');
    case 'orderedList':
      return children
        .map((child, at) => listItem(`${(Number(attribute('order')) || 1) + at}.`, child))
        .join('\n');
    case 'taskItem':
      return `[${attribute('state') === 'DONE' ? 'x' : ' '}] ${children.join('')}`;
    case 'table':
      return children.join('\n');
    case 'tableRow':
      return `| ${children.map((cell) => cell.replaceAll('\n', ' ').replaceAll('|', '\\|')).join(' | ')} |`;
    case 'media':
    case 'mediaInline':
      return `![](${attribute('url') || `${ATTACHMENT}${encodeName(attribute('alt') || attribute('id'))}`})`;
    case 'date':
      return (
        z
          .date()
          .safeParse(new Date(Number(attribute('timestamp'))))
          .data?.toISOString()
          .slice(0, 10) ?? ''
      );
    default:
      // Mentions, emoji, statuses, smart links and folded sections say what they are in an attribute.
      return [attribute('text') || attribute('url') || attribute('title') || attribute('shortName'), blocks]
        .filter(Boolean)
        .join('\n\n')
        .replace(/^https?:\S+$/, '<$&>');
  }
}

function marked({ text, marks }: Node): string {
  const styled = marks.reduce((inner, { type }) => {
    const wrapper = WRAPPERS.get(type) ?? '';
    return `${wrapper}${inner}${wrapper}`;
  }, text);
  const href = marks.find(({ type }) => type === 'link')?.attrs?.href;
  if (!href) return styled;
  return href === text ? `<${href}>` : `[${styled}](${href})`;
}

function listItem(bullet: string, text: string): string {
  return `${bullet} ${text.replace(/\n(?=.)/g, `\n${' '.repeat(bullet.length + 1)}`)}`;
}

function fenced(code: string, language: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}

function encodeName(name: string): string {
  return encodeURIComponent(name.toWellFormed()).replaceAll('(', '%28').replaceAll(')', '%29');
}
