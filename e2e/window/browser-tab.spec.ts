import { button, expect, goTo, heading, inspect, shareDesk, test, watchErrors } from './desk.ts';

const desk = shareDesk();
let tab;
let link;

/** A window with no preload and a session of its own is, to the page, a browser. */
async function openInBrowser(url, partition) {
  const { electron } = desk.app;
  const opened = electron.waitForEvent('window');
  await electron.evaluate(
    ({ BrowserWindow }, to) => {
      const window = new BrowserWindow({
        width: 1100,
        height: 720,
        webPreferences: { partition: to.partition },
      });
      // The app keeps every session of its own off the network.
      window.webContents.session.webRequest.onBeforeRequest(null);
      void window.loadURL(to.url);
    },
    { url, partition },
  );
  return opened;
}

test('the link from Settings opens the same dashboard, live and without what needs the desktop', async () => {
  const { page, app } = desk;
  await desk.addLoop();
  await goTo(page, 'Settings');
  await page.getByRole('tab', { name: 'Advanced' }).click();
  await page.getByText('Allow a browser tab').click();
  await button(page, 'Open in browser').click();
  await expect.poll(async () => (await app.seen()).links).toHaveLength(1);
  [link] = (await app.seen()).links;

  tab = await openInBrowser(link, 'browser');
  await expect(heading(tab, 'Up next')).toBeVisible();
  const errors = await watchErrors(tab);
  await tab.reload();
  await expect(heading(tab, 'Up next')).toBeVisible();
  expect(await tab.evaluate(() => 'loopx' in window)).toBe(false);
  await app.tray.click('Pause All');
  await button(tab, 'Resume').click();
  await expect.poll(async () => (await app.api('status', {})).paused).toBe(false);

  await tab.keyboard.press('ControlOrMeta+,');
  await expect(tab.getByLabel('Appearance')).toBeVisible();
  await expect(tab.getByText('Open at login')).toBeHidden();
  await tab.getByRole('tab', { name: 'Advanced' }).click();
  await expect(tab.getByText('The loopx command')).toBeHidden();
  await inspect(tab, 'browser-tab');
  expect(errors).toEqual([]);
});

test('a link that was used shows no data, and says how to get another', async () => {
  const second = await openInBrowser(link, 'another-browser');
  await expect(second.getByRole('alert')).toContainText('This tab is not signed in');
  await expect(second.getByRole('navigation')).toBeHidden();
  await second.close();
});

test('an open tab says so once the app stops serving it', async () => {
  await desk.app.api('app.configure', { browserTab: false });
  await expect(tab.getByText('Loop X is not answering.').first()).toBeVisible();
});
