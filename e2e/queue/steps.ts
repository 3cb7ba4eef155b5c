import { button, expect, goTo, inspect } from '../window/desk.ts';

/** Connects the GitLab stand-in, and adds a loop of this kind through its form. */
export async function addLoopInWindow({ app, page, gitlab }, name, fill) {
  await app.api('account.add', {
    id: 'gitlab',
    type: 'gitlab',
    settings: { url: gitlab.url },
    secret: gitlab.token,
  });
  await goTo(page, 'Loops');
  await button(page, new RegExp(`^${name}`)).click();
  const form = page.getByRole('dialog', { name });
  await fill(form);
  await inspect(page, 'form');
  // Far enough off that no slot falls inside a test.
  await form.getByLabel('Repeat').selectOption('Custom');
  await form.getByLabel('Cron expression').fill('0 0 29 2 *');
  await button(form, 'Add loop').click();
  await expect(form).toBeHidden();
}

/** Inspects a loop's results once more, dark and in Chinese, and changes back. */
export async function inDarkChinese({ app, page }, picture, shows) {
  await app.api('app.configure', { appearance: 'dark', language: 'zh-CN' });
  await page.getByRole('tab', { name: '结果' }).click();
  await expect(page.getByText(shows, { exact: true })).toBeVisible();
  await inspect(page, picture);
  await app.api('app.configure', { appearance: 'light', language: 'en' });
  await expect(page.getByRole('tab', { name: 'Results' })).toBeVisible();
}
