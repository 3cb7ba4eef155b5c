/** What the owner can type in a direct message to decide something. No model reads or writes one. */
export type OwnerCommand =
  | { readonly verb: 'review' }
  | { readonly verb: 'show' | 'approve' | 'reject'; readonly code: string }
  | { readonly verb: 'answer'; readonly code: string; readonly text: string };

export const CARD_CODE_LENGTH = 6;

const DECISION = new RegExp(
  `^(show|approve|reject|answer) +([0-9a-f]{${CARD_CODE_LENGTH}})(?:\\s+(.+))?$`,
  'is',
);

/** Only a whole message is a command, so "do not approve 3fa9c1" is a sentence for the agent. */
export function parseCommand(message: string): OwnerCommand | undefined {
  const typed = message.trim().replace(/^`(.*)`$/s, '$1');
  if (/^review$/i.test(typed)) return { verb: 'review' };
  const [, word = '', digits = '', text] = DECISION.exec(typed) ?? [];
  const verb = word.toLowerCase();
  const code = digits.toLowerCase();
  if (verb === 'answer') return text ? { verb, code, text } : undefined;
  return (verb === 'show' || verb === 'approve' || verb === 'reject') && !text ? { verb, code } : undefined;
}

/** The pairing code in a message, however it was pasted. */
export function pairingCodeIn(message: string): string | undefined {
  return /\bLOOP(?:-[0-9A-Z]{4}){3}\b/.exec(message.normalize('NFKC').toUpperCase())?.[0];
}
