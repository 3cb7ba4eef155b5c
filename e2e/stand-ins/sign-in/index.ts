export { OWNER } from './front.ts';
export { startGoogleSignIn } from './google.ts';
export { startMicrosoftSignIn } from './microsoft.ts';
export { signIn } from './play.ts';
export { addressOf, scopesOf } from './tokens.ts';
