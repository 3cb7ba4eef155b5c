import { describe, expect, test, vi } from 'vitest';
import { addSenderRule } from '../../../core/loops/inbox.ts';
import { REPLIES } from '../../../e2e/inbox/script.ts';
import { openOffice } from './testing/office.ts';

vi.setConfig({ testTimeout: 60_000 });

async function withDraft(loop = {}) {
  const office = await openOffice(loop);
  const mail = office.box.receive({ subject: 'Urgent', text: 'Can you \u202econfirm?' });
  const [item] = (await office.run()).items;
  return Object.assign(office, { mail, item, act: office.on(item) });
}

describe('a draft in Review', () => {
  test('is read live, saved back twice, and keeps its card', async () => {
    const { act, box, cards } = await withDraft();
    const [{ id }] = await cards();
    const { original, draft } = await act('read', {});
    expect([original.text, draft.text]).toEqual(['Can you confirm?', REPLIES.english]);
    const { version } = await act('save', { text: 'One', version: draft.version });
    await expect(act('save', { text: 'Late', version: draft.version })).rejects.toThrow('somewhere else');
    await act('save', { text: 'Two', version });
    expect(box.drafts).toMatchObject([
      { text: 'Two', subject: 'Re: Urgent', to: [{ address: 'teammate@example.org' }] },
    ]);
    expect(await cards()).toMatchObject([{ id, kind: 'result' }]);
  });

  test('is saved after its message has left the inbox', async () => {
    const { act, box } = await withDraft();
    box.messages = [];
    const { draft } = await act('read', {});
    await act('save', { text: 'One', version: draft.version });
    expect(box.drafts).toMatchObject([{ text: 'One', subject: 'Re: Urgent' }]);
  });

  test.each([{ version: 'edited' }, { id: 'saved-anew', origin: 'person' }])(
    'is never overwritten after an edit in the mailbox (%o)',
    async (change) => {
      const { act, box, cards } = await withDraft();
      Object.assign(box.drafts[0], { text: 'Mine', ...change });
      const { draft } = await act('read', {});
      expect(draft).toMatchObject({ text: 'Mine', isEditedElsewhere: true });
      await expect(act('save', { text: 'Other', version: draft.version })).rejects.toThrow(
        'changed in your mailbox',
      );
      expect(box.drafts).toMatchObject([{ text: 'Mine' }]);
      expect(await cards()).toHaveLength(1);
    },
  );

  test.each(['read', 'run'])('leaves at the next %s once it has been sent or deleted', async (how) => {
    const office = await withDraft();
    office.box.drafts = [];
    await (how === 'read' ? office.act('read', {}) : office.run());
    expect(await office.cards()).toEqual([]);
  });

  test('is rewritten without being saved, and not once its sender is excluded', async () => {
    const { act, app, box, asked } = await withDraft();
    const request = { text: 'My start', instruction: 'Shorter' };
    expect(await act('rewrite', request)).toEqual({ text: REPLIES.rewritten });
    expect(asked.at(-1)).toMatchObject({
      instructions: expect.stringContaining('Shorter'),
      prompt: expect.stringContaining('My start'),
    });
    expect(box.drafts).toMatchObject([{ text: REPLIES.english }]);
    await addSenderRule(app.api, 'inbox', 'exclude', 'example.org');
    await expect(act('rewrite', request)).rejects.toThrow('excluded');
  });
});

describe('wrong category', () => {
  test('adds the right label and teaches later runs, until the sender is excluded', async () => {
    const office = await withDraft();
    await expect(office.act('correct', { category: 'Trash' })).rejects.toThrow(
      'Choose one of these: Urgent, Action',
    );
    await office.act('correct', { category: 'fyi' });
    expect(office.mail.labels.at(-1)).toBe('Loop/FYI');
    expect((await office.act('read', {})).draft.isEditedElsewhere).toBe(false);

    const nextPrompt = async () => {
      office.box.receive({ from: 'reporter@example.net' });
      await office.run();
      return office.asked.at(-1).prompt;
    };
    expect(await nextPrompt()).toContain(
      '{"from":"teammate@example.org","subject":"Urgent","category":"FYI"}',
    );
    await addSenderRule(office.app.api, 'inbox', 'exclude', 'teammate@example.org');
    expect(await nextPrompt()).not.toContain('teammate');
  });

  test('does not bring back a card that was dismissed', async () => {
    const { act, app, cards } = await withDraft();
    await app.api('review.approve', (await cards())[0]);
    await act('correct', { category: 'FYI' });
    expect(await cards()).toEqual([]);
  });
});

describe('held labels', () => {
  async function withHeld(writes) {
    const office = await openOffice({ writes });
    const mails = Array.from({ length: 6 }, (_, index) =>
      office.box.receive(index === 5 ? { subject: 'Urgent' } : {}),
    );
    const { items } = await office.run();
    return Object.assign(office, { items, labels: () => mails.map(({ labels }) => labels.join()) });
  }

  test('share one card across runs, can be corrected there, and go out together', async () => {
    const office = await withHeld('ask');
    office.box.receive();
    await office.run();
    await office.on(office.items[1])('correct', { category: 'Action' });
    const cards = await office.cards();
    expect(cards.map(({ title }) => title)).toEqual(['Labels for 6 messages', 'Urgent']);
    expect(office.labels().join('')).toBe('');

    office.box.messages.shift();
    expect((await office.app.api('review.approve', cards[0])).message).toBe('Labelled 5 messages.');
    expect(office.labels()).toEqual(['', 'Loop/Action', 'Loop/FYI', 'Loop/FYI', 'Loop/FYI', '']);
    expect(await office.cards()).toMatchObject([{ title: 'Urgent' }]);
  });

  test('are rejected together, for good', async () => {
    const office = await withHeld('rehearse');
    await office.app.api('review.reject', (await office.cards())[0]);
    await office.change({ writes: 'act' });
    await office.run();
    expect(office.labels()).toEqual(['', '', '', '', '', 'Loop/Urgent']);
  });

  test('of a rehearsal go out once the loop acts, with no second model call', async () => {
    const office = await withHeld('rehearse');
    office.asked.length = 0;
    await office.change({ writes: 'act' });
    await office.run();
    expect(office.labels()).not.toContain('');
    expect(office.asked).toEqual([]);
    expect(await office.cards()).toMatchObject([{ kind: 'result' }]);
  });
});
