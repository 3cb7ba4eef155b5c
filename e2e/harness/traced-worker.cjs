// Stands before a worker's entry, and writes down the job's name with each module that it loads.
const { appendFileSync } = require('node:fs');
const { registerHooks } = require('node:module');
const { pathToFileURL } = require('node:url');

const [entry, file] = process.argv.slice(-2);

registerHooks({
  load(url, context, next) {
    appendFileSync(file, `${process.env.LOOPX_WORKER} ${url}\n`);
    return next(url, context);
  },
});
void import(pathToFileURL(entry).href);
