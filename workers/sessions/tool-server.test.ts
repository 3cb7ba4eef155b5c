import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { served, serveTools } from './tool-server.ts';

async function serve(run, admit = () => true) {
  const input = z.object({ word: z.string() });
  const server = await serveTools([served({ name: 'say', description: 'Says.', input, run })], admit);
  onTestFinished(() => server.close());
  return server;
}

test('only the conversation’s own token reaches its tools', async () => {
  const heard = [];
  const run = async ({ word }) => `${heard.push(word)} heard`;
  const [own, other] = [await serve(run), await serve(run)];
  const post = (token) =>
    fetch(own.url, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${token}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
      },
      body: JSON.stringify({
        jsonrpc: '2.0',
        id: 1,
        method: 'tools/call',
        params: { name: 'say', arguments: { word: token } },
      }),
    });
  expect([(await post('')).status, (await post(other.token)).status]).toEqual([403, 403]);
  expect(await (await post(own.token)).text()).toContain('1 heard');
  expect(heard).toEqual([own.token]);
});

test('no tool runs outside a turn or on bad input, and a foreign error stays private', async () => {
  let [runs, isWorking] = [0, false];
  const run = async () => Promise.reject(new Error(`/private/path ${++runs}`));
  const server = await serve(run, () => isWorking);
  expect(await server.call('say', { word: 'a' })).toMatchObject({ isError: true });
  isWorking = true;
  expect(await server.call('say', { word: 1 })).toEqual({
    isError: true,
    text: expect.stringContaining('word'),
  });
  expect(runs).toBe(0);
  expect(await server.call('say', { word: 'a' })).toEqual({ isError: true, text: 'The tool failed.' });
});
