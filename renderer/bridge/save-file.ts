import { MINUTE } from '../../core/basics.ts';

/** Offers a text as a download, which the app and the browser tab both save where the owner says. */
export function saveFile({ fileName, text }: { fileName: string; text: string }): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text], { type: 'text/plain' }));
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), MINUTE);
}
