// The baseline: the least that an Electron app in the menu bar can be, with nothing tuned.
const { join } = require('node:path');
const { app, BrowserWindow, Menu, Tray, utilityProcess } = require('electron');

let tray;

function openWindow() {
  void new BrowserWindow({ width: 1180, height: 760 }).loadFile(join(__dirname, 'empty.html'));
}

function startWorker() {
  const start = performance.now();
  const worker = utilityProcess.fork(join(__dirname, 'empty-worker.cjs'));
  worker.once('message', () => {
    process.stdout.write(`worker ${performance.now() - start}\n`);
    worker.kill();
  });
}

app.on('window-all-closed', () => {});
app.on('activate', process.argv.includes('--workers') ? startWorker : openWindow);
void app.whenReady().then(() => {
  if (process.argv.includes('--hidden')) {
    tray = new Tray(join(__dirname, '../../../assets/icons/tray/idleTemplate.png'));
    tray.setContextMenu(Menu.buildFromTemplate([{ role: 'quit' }]));
  } else {
    openWindow();
  }
});
