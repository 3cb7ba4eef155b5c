import { expect, test } from 'vitest';
import { linksIn } from '../../../core/text/links.ts';
import { keepOnlyOffered, unwrapped } from './links.ts';

const OFFERED = 'https://code.example/team/app/-/issues/7';
const kept = (text) => keepOnlyOffered(text, new Set([OFFERED]));

test('links are found without the punctuation around them', () => {
  const text =
    'See <https://a.example/1>, (https://a.example/2). 请看https://a.example/3。 https://a.example/A_(b)!';
  expect(linksIn(text)).toEqual(['1', '2', '3', 'A_(b)'].map((path) => `https://a.example/${path}`));
});

test('the redirect that a mail service put around a link is taken off', () => {
  const inner = encodeURIComponent(OFFERED);
  expect(unwrapped(`https://eur01.safelinks.protection.outlook.com/?url=${inner}&data=1`)).toBe(OFFERED);
  expect(unwrapped(`https://www.google.com/url?q=${inner}&sa=D`)).toBe(OFFERED);
});

test.each([
  `${OFFERED}0`,
  `${OFFERED}?to=elsewhere`,
  `${OFFERED},https://other.example`,
  'HTTPS://OTHER.EXAMPLE',
  'www.other.example',
  'other.example/path',
  '192.0.2.1/path',
  'slack://open',
  'mailto:someone@other.example',
])('%s is removed', (link) => {
  expect(kept(`Open ${link}.`)).toBe('Open (link removed).');
});

test('an offered link and ordinary words stay, and a bare name cannot become a link', () => {
  const plain = `Is it 1.5/2 done, and/or blocked? See ${OFFERED}.`;
  expect(kept(plain)).toBe(plain);
  expect(kept('other.com')).toBe('other.\u2060com');
});
