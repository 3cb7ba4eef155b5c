// Renders the SVG sources in `assets/icons/` to the PNGs beside them, which are committed.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { Resvg } from '@resvg/resvg-js';
import { root } from './setup/shell.js';

const icons = join(root, 'assets', 'icons');
const tray = join(icons, 'tray');

/** A PNG's signature and its header chunk, which must come first. */
const HEADER_BYTES = 33;
const INCHES_IN_A_METRE = 39.37;

function render(source: string, target: string, scale: number): void {
  const svg = new Resvg(readFileSync(source), {
    fitTo: { mode: 'zoom', value: scale },
    font: { loadSystemFonts: false },
  });
  const png = svg.render().asPng();
  const parts = [png.subarray(0, HEADER_BYTES), densityChunk(72 * scale), png.subarray(HEADER_BYTES)];
  writeFileSync(target, Buffer.concat(parts));
}

/** macOS wants a menu bar image at 72 dpi, and its `@2x` at 144. */
function densityChunk(dpi: number): Buffer {
  const chunk = Buffer.alloc(21);
  chunk.writeUInt32BE(9, 0);
  chunk.write('pHYs', 4);
  for (const offset of [8, 12]) chunk.writeUInt32BE(Math.round(dpi * INCHES_IN_A_METRE), offset);
  chunk.writeUInt8(1, 16);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, 17)), 17);
  return chunk;
}

render(join(icons, 'app.svg'), join(icons, 'app.png'), 1);
// Linux shows this one in its task bar. Every window decodes it, so it is small.
render(join(icons, 'app.svg'), join(icons, 'window.png'), 1 / 8);
for (const file of readdirSync(tray).filter((name) => name.endsWith('.svg'))) {
  render(join(tray, file), join(tray, file.replace('.svg', 'Template.png')), 1);
  render(join(tray, file), join(tray, file.replace('.svg', 'Template@2x.png')), 2);
}
