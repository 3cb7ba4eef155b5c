import { clip, clippedLine, stripControls } from './plain.ts';

const WITH_SCHEME = /[a-z][a-z\d+]{1,15}:\/\/|mailto:|www\./;
/** A host and a path. "Node.js/Deno" and "ASP.NET/Blazor" only look like one. */
const BARE = /(?<![\w.-])(?!asp\.net\/)(?:[\w-]+\.)+(?!js\/)[a-z]{2,}\//;
const ADDRESS = new RegExp(`[(<]?(?:${WITH_SCHEME.source}|${BARE.source})[!-~]*`, 'gi');

/**
 * A model's words on one line. An address in them has passed no check, and a chat would make a link of it.
 * Hidden characters go first, or taking them out could join the halves of one.
 */
export function withoutAddresses(text: string, limit: number): string {
  return clippedLine(stripControls(clip(text, 10 * limit)).replace(ADDRESS, ''), limit);
}
