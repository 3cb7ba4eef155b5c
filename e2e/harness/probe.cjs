// Electron loads this before the app. Playwright cannot see native menus or dialogs, so it wraps
// Electron's own objects to keep what the app hands them. The tray and its menu stay real. Dialogs,
// notifications and the system's browser are stand-ins, since nobody is there to answer them.
const { basename, join } = require('node:path');
const { dialog, Menu, Notification, shell, Tray, utilityProcess } = require('electron');

const seen = { trayIcon: '', dialogs: [], notifications: [], links: [] };
const banners = [];
const answers = [];
let trayMenu;

function before(method, note) {
  const real = Tray.prototype[method];
  Tray.prototype[method] = function (value) {
    note(value);
    return real.call(this, value);
  };
}
before('setContextMenu', (menu) => (trayMenu = menu));
before('setImage', (path) => (seen.trayIcon = basename(path, 'Template.png')));

dialog.showMessageBox = (...args) => {
  const { message, detail, buttons = ['OK'] } = args.at(-1);
  seen.dialogs.push({ message, detail, buttons });
  return new Promise((resolve) => answers.push((button) => resolve({ response: buttons.indexOf(button) })));
};
dialog.showErrorBox = (title, detail) => process.stderr.write(`dialog: ${title} ${detail}\n`);
shell.openExternal = async (url) => void seen.links.push(url);
Notification.isSupported = () => true;
Notification.prototype.show = function () {
  banners.push(this);
  seen.notifications.push({ title: this.title, body: this.body });
};

// On request, each worker starts through a script that writes down what it loads.
const loadsFile = process.env.PROBE_LOADS_FILE;
if (loadsFile) {
  const { fork } = utilityProcess;
  utilityProcess.fork = (entry, _, options) =>
    fork(join(__dirname, 'traced-worker.cjs'), [entry, loadsFile], options);
}

const itemsOf = (menu) => (menu?.items ?? []).filter(({ type, visible }) => visible && type !== 'separator');
const menuNamed = (name) => (name === 'tray' ? trayMenu : Menu.getApplicationMenu());
const describe = (menu) =>
  itemsOf(menu).map(({ label, enabled, accelerator, submenu }) => ({
    label,
    enabled,
    accelerator: accelerator ?? undefined,
    items: describe(submenu),
  }));

const actions = {
  click(name, labels) {
    const find = (item, wanted) => itemsOf(item?.submenu).find(({ label }) => label === wanted);
    const item = labels.reduce(find, { submenu: menuNamed(name) });
    // After this call has answered, since the click may quit the app.
    if (item?.enabled) setImmediate(() => item.click());
    return Boolean(item?.enabled);
  },
  answer(button) {
    const answer = answers.shift();
    if (answer) setImmediate(() => answer(button));
    return Boolean(answer);
  },
  clickNotification: (index) => banners.at(index)?.emit('click') ?? false,
};
const done = new Set();

globalThis.loopxProbe = {
  seen: () => seen,
  menu: (name) => describe(menuNamed(name)),
  act(id, action, args) {
    if (!done.has(id) && actions[action](...args)) done.add(id);
    return done.has(id);
  },
};
