// Electron loads this before Loop X and before the empty app alike. A debugger would add weight of
// its own, so the benchmark speaks to it by a signal, and it answers on standard output.
const { writeSync } = require('node:fs');
const { app, BrowserWindow } = require('electron');

const say = (line) => writeSync(1, `${line}\n`);

/** Runs in the page. Ends once the frame that first holds `selector` has been painted. */
function painted(selector) {
  return new Promise((resolve) => {
    const look = () => (document.querySelector(selector) ? setTimeout(resolve) : requestAnimationFrame(look));
    requestAnimationFrame(look);
  });
}

app.on('browser-window-created', (_, window) => {
  const { webContents } = window;
  webContents.once('dom-ready', () => {
    const code = `(${String(painted)})(${JSON.stringify(process.env.USABLE_WHEN)})`;
    void webContents.mainFrame.executeJavaScript(code).then(() => say('usable'));
  });
  window.once('closed', () => say('closed'));
});

void app.whenReady().then(() => {
  // As the window's close button does, or a click on the Dock's icon.
  process.on('SIGWINCH', () => {
    const [window] = BrowserWindow.getAllWindows();
    if (window) window.close();
    else app.emit('activate');
  });
  say('ready');
});
