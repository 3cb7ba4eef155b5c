import { expect, test } from 'vitest';
import { decide } from './acp.ts';

const options = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({
  kind,
  optionId: kind,
  name: kind,
}));
const own = [{ name: 'look_up' }];

test.each([
  ['look_up (loopx MCP Server)', 'other', 'allow_once'],
  ['mcp__loopx__look_up', undefined, 'allow_once'],
  ['loopx: look_up', 'other', 'allow_once'],
  ['loopx_look_up', 'execute', 'reject_once'],
  ['cat notes # loopx look_up', 'other', 'reject_once'],
  ['look_up (another MCP Server)', 'other', 'reject_once'],
  [undefined, undefined, 'reject_once'],
])('a request for %s (%s) gets %s', (title, kind, optionId) => {
  expect(decide({ toolCall: { title, kind }, options }, own)).toEqual({ outcome: 'selected', optionId });
});

test('a request that offers no refusal is cancelled', () => {
  expect(decide({ toolCall: { title: 'rm' }, options: options.slice(0, 2) }, own)).toEqual({
    outcome: 'cancelled',
  });
});
