process.parentPort.postMessage('started');
