import { expect, test } from 'vitest';
import { withoutAddresses } from './addresses.ts';

test.each([
  'https://made.example',
  '(www.made.example)',
  'made.example/login',
  'A.MADE.EXAMPLE/x?y=1',
  'mailto:a@made.example',
  'https:/\u0000/made.example',
])('%j is taken out', (address) => {
  expect(withoutAddresses(`See ${address} 详见${address}。`, 100)).toBe('See 详见。');
});

test('names and figures with a dot and a slash stay', () => {
  const text = 'Node.js/Deno, ASP.NET/Blazor, TCP/IP and 1.2/1.3';
  expect(withoutAddresses(text, 100)).toBe(text);
});
