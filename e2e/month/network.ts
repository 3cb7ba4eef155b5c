import { HOUR, instant, SECOND } from '../../core/basics.ts';
import { fail } from '../../core/problem.ts';

const TOKEN_LIFE = HOUR;
export const SIGNED_IN = ['mail', 'diary'];

/** All that lies between a job and its service: outages, rate limits, tokens that expire, answers that get lost. */
export function openNetwork(laptop) {
  const troubleWith = (target, kind) =>
    network.troubles.find(
      (one) => [target, 'everything'].includes(one.target) && one.kind === kind && laptop.now() < one.until,
    );
  const refuse = (kind, account, more = {}) => {
    network.met.add(kind);
    fail(kind, `${account} is ${kind}.`, { account, host: `${account}.example`, ...more });
  };
  const issue = (scopes) => ({
    accessToken: `made-up-access-until-${laptop.now() + TOKEN_LIFE}`,
    lifetime: TOKEN_LIFE,
    scopes,
  });

  const network = {
    troubles: [],
    /** The kinds of fault that a job has really met. */
    met: new Set(),
    /** Secrets and sign-ins that their service no longer takes. */
    revoked: new Set(),
    /** Requests that came with an access token past its end. */
    staleTokens: 0,
    /** What befalls the next writes: `request lost` or `answer lost`. */
    losses: [],
    troubleWith,

    /** Throws what the service would answer now, if that is a refusal. A wait is given in seconds from now. */
    reach(account) {
      for (const kind of ['unreachable', 'unavailable'])
        if (troubleWith(account, kind)) refuse(kind, account);
      const limit = troubleWith(account, 'rate-limited');
      if (limit)
        refuse('rate-limited', account, { retryAt: instant(Date.now() + limit.until - laptop.now()) });
    },

    async request(account, { secret }) {
      const token = await secret();
      network.reach(account);
      const hasExpired = SIGNED_IN.includes(account) && Number(token.split('-').at(-1)) < laptop.now();
      if (hasExpired) network.staleTokens++;
      if (hasExpired || network.revoked.has(token)) refuse('signed-out', account);
    },

    /** A write is stored a moment after it leaves, and its answer takes another. */
    async write(account, job, store) {
      await laptop.workers.spend(job, 'sending', SECOND);
      const loss = network.losses.shift();
      if (loss === 'request lost') refuse('unconfirmed', account);
      const result = store();
      await laptop.workers.spend(job, 'sent', SECOND);
      return loss ? refuse('unconfirmed', account) : result;
    },

    provider: {
      async signIn(_means, { scopes }, ready) {
        await ready('https://sign-in.example/');
        const refreshToken = `made-up-refresh-${laptop.now()}`;
        network.refreshToken = refreshToken;
        return {
          tokens: { ...issue(scopes), refreshToken },
          person: { address: 'owner@example.com', subject: '1' },
        };
      },
      async refresh(_means, { scopes }, refreshToken) {
        network.reach('sign-in');
        if (network.revoked.has(refreshToken)) refuse('signed-out', 'sign-in');
        return issue(scopes);
      },
    },
  };
  laptop.isOnline = () => !troubleWith('everything', 'unreachable');
  return network;
}
