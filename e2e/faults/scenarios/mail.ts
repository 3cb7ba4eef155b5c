import { startGoogle } from '../../stand-ins/google/index.ts';
import { scopesOf, signIn, startGoogleSignIn } from '../../stand-ins/sign-in/index.ts';
import { byRunning, NEVER, type Scenario } from './scenario.ts';

export const mail: Scenario = {
  name: 'mail',
  agent: 'sealed',
  outcome: 'drafted',
  writes: [
    { name: 'mail.draft', kind: 'mail.draft', request: /^POST \S+\/drafts / },
    { name: 'mail.label', kind: 'mail.label', request: /^POST \S+\/(?:modify|batchModify) /, follows: true },
  ],
  async open(means) {
    const { call, scratch, use } = means;
    const [{ origin, owner }, provider] = await Promise.all([
      use(startGoogle({ scopesOf })),
      startGoogleSignIn(),
    ]);
    scratch.defer(provider.stop);
    await signIn(call, provider, { add: [{ id: 'gmail', type: 'gmail', settings: { url: origin } }] });
    const settings = { source: 'mail', draftReply: true, mailLabels: ['Loop/Seen'] };
    const loop = { id: 'mail', kind: 'custom', use: ['gmail'], schedule: NEVER, writes: 'act' } as const;
    await call('loop.add', { ...loop, settings, instructions: 'Answer it.' });
    const answer = { matters: true, summary: 'Asked.', details: '', message: 'Yes.', label: 'Loop/Seen' };
    let count = 0;
    return {
      script: () => ({ answer }),
      async next() {
        const message = await owner.deliver({ subject: `Question ${++count}`, text: 'Can you come?' });
        return {
          ...byRunning(means, loop.id),
          shown: async () => [
            (await owner.drafts()).filter(({ inReplyTo }) => inReplyTo === message.messageId).length,
            (await owner.stateOf(message)).labels.length,
          ],
        };
      },
    };
  },
};
