import type { Image } from '../core/capabilities/issues.ts';
import { isTransient, ProblemError } from '../core/problem.ts';
import { decodePath } from './decode-path.ts';
import type { Transport } from './http/transport.ts';

const MAX_IMAGES = 10;
/** Models take 5 MB of base64. */
export const MAX_IMAGE_BYTES = 3_750_000;

const EMBEDDED =
  /!\[[^[\]]{0,1000}\]\(\s{0,9}(?:<([^<>\n]{1,2000})>|((?:[^\s()]|\([^\s()]{0,99}\)){1,2000}))|<img\s[^<>]{0,1000}?src=["']([^"'<>]{1,2000})/gi;

const SIGNATURES: readonly [Image['mediaType'], RegExp][] = [
  ['image/png', /^89504e470d0a1a0a/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^47494638/],
  ['image/webp', /^52494646.{8}57454250/],
];

/** Loads the images that texts embed. `load` answers undefined for an address it will not or cannot read. */
export async function gatherImages(
  texts: readonly string[],
  load: (address: string) => Promise<Uint8Array | undefined>,
): Promise<{ images: Image[]; skipped: string[] }> {
  const found = texts.flatMap((text) => [...text.matchAll(EMBEDDED)]);
  const addresses = new Set(found.map(([, bracketed, bare, tagged = '']) => bracketed ?? bare ?? tagged));
  const images: Image[] = [];
  const skipped: string[] = [];
  for (const [index, address] of [...addresses].entries()) {
    const hasRoom = images.length < MAX_IMAGES && index < 5 * MAX_IMAGES;
    const bytes = hasRoom ? await load(address) : undefined;
    const mediaType = bytes && mediaTypeOf(bytes);
    if (bytes && mediaType) images.push({ name: nameOf(address), mediaType, bytes });
    else skipped.push(address);
  }
  return { images, skipped };
}

/** An issue is worth working on without a picture that is gone, but not while its tracker is away. */
export async function downloadImage(transport: Transport, url: string): Promise<Buffer | undefined> {
  try {
    return (await transport.send({ url, maxBytes: MAX_IMAGE_BYTES, download: true })).body;
  } catch (error) {
    if (error instanceof ProblemError && error.problem.account && !isTransient(error.problem))
      return undefined;
    throw error;
  }
}

/** Safe as a file name. */
function nameOf(address: string): string {
  const name = decodePath(address).split('/').at(-1) ?? '';
  return name.replace(/[^\p{L}\p{N}._-]+/gu, '-').slice(-60);
}

/** By content: a file's name and its Content-Type are whatever the uploader chose. */
function mediaTypeOf(bytes: Uint8Array): Image['mediaType'] | undefined {
  const start = Buffer.from(bytes.subarray(0, 12)).toString('hex');
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}
