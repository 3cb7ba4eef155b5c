import { LARGEST_SAVED_TEXT, savedText } from '../../core/text/saved-text.ts';

/** The text of a file that the owner chose. One that is too large is refused without being read whole. */
export async function readChosenFile(file: File): Promise<string> {
  const bytes = await file.slice(0, LARGEST_SAVED_TEXT + 1).arrayBuffer();
  return savedText(new Uint8Array(bytes), file.name);
}
