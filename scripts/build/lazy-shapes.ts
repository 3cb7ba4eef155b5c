// Every process holds the schemas of the whole API, and uses few of them. zod reads an object's shape
// only when it first needs it, so a field that is written as a getter costs nothing until then.
import { parseSync, Visitor, type ESTree, type Plugin } from 'vite';

type Field = Exclude<ESTree.ObjectPropertyKind, ESTree.SpreadElement>;

const TAKES_A_SHAPE = /^z\.(?:object|strictObject|looseObject)$|\.extend$/;

export const lazyShapes: Plugin = {
  name: 'lazy-shapes',
  transform: {
    filter: { id: { include: /\.ts$/, exclude: /node_modules/ }, code: /from ['"]zod['"]/ },
    handler: (code) => withLazyShapes(code),
  },
};

/** Rewrites `z.object({ name: z.string() })` as `z.object({ get name() { return z.string() } })`. */
export function withLazyShapes(code: string): string {
  const edits = fieldsIn(code).flatMap(({ start, key, value, end }) => [
    { start, end: value.start, text: `get ${code.slice(key.start, key.end)}() { return ` },
    { start: end, end, text: ' }' },
  ]);
  return edits
    .toSorted((a, b) => b.start - a.start)
    .reduce((edited, { start, end, text }) => edited.slice(0, start) + text + edited.slice(end), code);
}

/** Only those that are built as the module loads. In a function, a variable could change before it is read. */
function fieldsIn(code: string): Field[] {
  const fields: Field[] = [];
  let depth = 0;
  const enter = () => (depth += 1);
  const leave = () => (depth -= 1);
  new Visitor({
    BlockStatement: enter,
    'BlockStatement:exit': leave,
    ArrowFunctionExpression: enter,
    'ArrowFunctionExpression:exit': leave,
    CallExpression({ callee, arguments: [shape] }) {
      if (depth > 0 || shape?.type !== 'ObjectExpression') return;
      if (!TAKES_A_SHAPE.test(code.slice(callee.start, callee.end))) return;
      for (const field of shape.properties)
        if (
          field.type === 'Property' &&
          field.kind === 'init' &&
          !field.computed &&
          field.value.type === 'CallExpression'
        )
          fields.push(field);
    },
  }).visit(parseSync('module.ts', code).program);
  return fields;
}
