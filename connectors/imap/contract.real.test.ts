import { describeMail } from '../testing/contracts/mail.ts';
import { useDovecot } from './testing/mailbox.ts';

describeMail('imap', useDovecot());
