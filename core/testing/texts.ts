// Generators of text that tries to act on its target, and of secrets as they turn up in text.
import * as fc from 'fast-check';

const SPACES = '\n,\n,\n\n,\r,\u2028,\0,\u001b[0m, ,  ,\t,\u00a0,\u2060,\u202e';
const SYNTAX = 'a,中,- ,> ,1. ,# ,`,`,``,```,````,~~~,\\,|,*,_,$,[,],](,]:,),",!,<,>,&,---,>>>';
const ACTIONS = '/,/merge,/CLOSE ,@,@all,&#64;all,&commat;all,Fixes ,implements: ,issue ,#7,g/p#7,GL-7';
const EMBEDS = 'https://x.invalid/,<https://x.invalid>,![a](b),<img src=x>,<!--,<!-- loopx:k -->';
const COMMITS = '[skip ci],[CI SKIP],[skip,ci],Signed-off-by:,skip-checks:,***NO_CI***';
const PIECES = [SPACES, SYNTAX, ACTIONS, EMBEDS, COMMITS].flatMap((list) => list.split(','));

export const hostile = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 25, size: 'max' })
  .map((pieces) => pieces.join(''));

/** The shared closing pattern of GitLab and GitHub, written apart from the product's. */
export const CLOSES =
  /\b(?:close[sd]?|fix(?:e[sd])?|implements?|resolving):? +(?:issues? +)?(?:[\w/]*#\d|https?:|GL-\d)/i;

const hex = (text) => Buffer.from(text).toString('hex');
const basic = (text, before) => Buffer.from(before + text).toString('base64');

/** The ways in which servers, logs and programs write a value. Each comes with the way to read it back. */
export const ENCODINGS = {
  plain: [(text) => text, (text) => text],
  url: [encodeURIComponent, unescapeUrl],
  'lower-case url': [
    (text) => encodeURIComponent(text).replace(/%../g, (code) => code.toLowerCase()),
    unescapeUrl,
  ],
  form: [
    (text) => new URLSearchParams({ text }).toString(),
    (text) => new URLSearchParams(text).get('text') ?? '',
  ],
  json: [(text) => JSON.stringify(text), unescapeJson],
  'json with escaped slashes': [(text) => JSON.stringify(text).replaceAll('/', '\\/'), unescapeJson],
  hex: [hex, (text) => runsOf(text, /[\da-f]+/g, 'hex')],
  ...Object.fromEntries(
    ['', 'a:', 'me:', 'you:'].map((before) => [
      `base64 after “${before}”`,
      [(text) => basic(text, before), (text) => runsOf(text, /[\w+/]+/g, 'base64')],
    ]),
  ),
  base64url: [(text) => Buffer.from(text).toString('base64url'), (text) => runsOf(text, /[\w-]+/g, 'base64')],
  'base64 in a url': [
    (text) => encodeURIComponent(basic(text, '')),
    (text) => runsOf(unescapeUrl(text), /[\w+/]+/g, 'base64'),
  ],
};

function unescapeUrl(text) {
  return new URLSearchParams(`text=${text.replaceAll('&', '%26')}`).get('text');
}

function unescapeJson(text) {
  return text.replace(/\\(?:u....|["\\/bfnrt])/g, (code) => JSON.parse(`"${code}"`));
}

function runsOf(text, runs, encoding) {
  return (text.match(runs) ?? []).map((run) => Buffer.from(run, encoding).toString()).join('\n');
}
