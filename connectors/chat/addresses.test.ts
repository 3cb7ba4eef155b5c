import { expect, test } from 'vitest';
import { isOwnAddress } from './addresses.ts';

const home = { base: new URL('https://chat.example'), domains: ['sockets.example'] };

test.each([
  ['wss://primary.chat.example/link?ticket=1', true],
  ['https://files.chat.example/upload', true],
  ['wss://gateway.sockets.example', true],
  ['ws://primary.chat.example', false],
  ['wss://notchat.example', false],
  ['wss://chat.example.invalid', false],
  ['wss://name@chat.example', false],
  ['wss://127.0.0.1', false],
])('a remote service may name %s: %s', (address, isOwn) => {
  expect(isOwnAddress(new URL(address), home)).toBe(isOwn);
});
