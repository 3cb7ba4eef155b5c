/**
 * Runs inside Pi, and reads `loopx.json` beside it. Pi's own MCP support would also start the owner's servers,
 * so this registers Loop X's tools itself. It uses `node:http`, which has no proxy and no time limit.
 */
export const PI_EXTENSION = String.raw`
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';

const { url, token, tools, addresses } = JSON.parse(readFileSync('loopx.json', 'utf8'));
const headers = {
  authorization: 'Bearer ' + token,
  accept: 'application/json, text/event-stream',
  'content-type': 'application/json',
};

async function call(name, input, signal) {
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } });
  const response = await new Promise((resolve, reject) => {
    request(url, { method: 'POST', headers, signal, agent: false }, resolve).on('error', reject).end(body);
  });
  const line = (await text(response)).split('\n').find((each) => each.startsWith('data: '));
  const { content, isError } = JSON.parse(line.slice(6)).result;
  if (isError) throw new Error(content[0].text);
  return { content, details: {} };
}

export default function (pi) {
  for (const [vendor, baseUrl] of addresses) pi.registerProvider(vendor, { baseUrl });
  for (const { name, description, inputSchema } of tools) {
    const execute = (_id, input, signal) => call(name, input, signal);
    pi.registerTool({ name: 'loopx_' + name, label: name, description, parameters: inputSchema, execute });
  }
}
`;
