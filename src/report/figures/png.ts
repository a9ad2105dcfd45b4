import { buffer } from "node:stream/consumers";
import { crc32, createDeflate } from "node:zlib";
import { renderAsync } from "@resvg/resvg-js";
import PQueue from "p-queue";
import { WIDTH } from "../../analysis/drawing/figure.js";
import { FONT } from "../../analysis/drawing/text-width.js";
import { memoized } from "../../base/memoized.js";

/** 2,160 pixels across: over 300 to the inch on a page of 180 mm. */
const ZOOM = 3;
const PRINTED_METRES = 0.18;
const MAX_PIXELS = 40e6;
/** A tall figure is rendered in strips of this many pixels, to limit memory. A figure of one page is a single strip. */
const STRIP_PIXELS = 6e6;
const BAND_LINES = 256;

/** Matches characters that the bundled font lacks: all but Latin, Greek, Cyrillic, punctuation and mathematics. */
const OUTSIDE_FONT = /[^\n -\u052f\u1e00-\u22ff]/;

type Drawn = { svg: string; height: number };

const inTurn = new PQueue({ concurrency: 1 });

/** A figure is rendered once, however many formats show it. */
export const pngOf = memoized(({ svg, height }: Drawn): Promise<Uint8Array> => {
  const zoom = Math.max(1, Math.min(ZOOM, Math.floor(Math.sqrt(MAX_PIXELS / (WIDTH * height)))));
  // One figure at a time: rendering holds its pixels twice, and ten at once take 300 MB.
  return inTurn.add(() => encode(WIDTH * zoom, height * zoom, stripsOf({ svg, height }, zoom)));
});

/**
 * Renders a figure as strips of RGBA pixels. The bundled font gives the same picture on every machine, so the machine's
 * fonts are loaded only for scripts that it lacks.
 */
async function* stripsOf({ svg, height }: Drawn, zoom: number): AsyncGenerator<Buffer> {
  const whole = svg.replace(/font-family="[^"]*"/, `font-family="${FONT.family}"`);
  const step = Math.floor(STRIP_PIXELS / (WIDTH * zoom ** 2));
  for (let top = 0; top < height; top += step) {
    const shown = Math.min(step, height - top);
    const strip = whole
      .replace(/viewBox="[^"]*"/, `viewBox="0 ${top} ${WIDTH} ${shown}"`)
      .replace(/ height="[^"]*"/, ` height="${shown}"`);
    const image = await renderAsync(strip, {
      fitTo: { mode: "zoom", value: zoom },
      font: {
        fontFiles: [FONT.regular, FONT.bold],
        defaultFontFamily: FONT.family,
        loadSystemFonts: OUTSIDE_FONT.test(svg),
      },
      background: "white",
      logLevel: "off",
    });
    yield image.pixels;
  }
}

/**
 * Encodes a PNG by hand, since resvg, pngjs and fast-png cannot write the resolution, which journals check. They also
 * hold the whole picture in memory and block the main thread three times as long. The picture is opaque, so its
 * premultiplied pixels need no conversion.
 */
async function encode(width: number, height: number, strips: AsyncIterable<Buffer>): Promise<Uint8Array> {
  const numbers = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer).swap32();
  const chunk = (type: string, ...data: Uint8Array[]) => {
    const body = Buffer.concat([Buffer.from(type), ...data]);
    return Buffer.concat([numbers(body.length - 4), body, numbers(crc32(body))]);
  };
  // Each line starts with a zero byte, for "no filter". One buffer is reused, since allocating fresh memory is slow.
  const line = width * 4;
  const band = Buffer.alloc((line + 1) * BAND_LINES);
  const packer = createDeflate({ level: 3, chunkSize: 2 ** 18 });
  const packed = buffer(packer);
  for await (const pixels of strips) {
    for (let top = 0; top * line < pixels.length; top += BAND_LINES) {
      const lines = Math.min(BAND_LINES, pixels.length / line - top);
      for (let y = 0; y < lines; y++) pixels.copy(band, y * (line + 1) + 1, (top + y) * line, (top + y + 1) * line);
      await new Promise((resolve) => packer.write(band.subarray(0, lines * (line + 1)), resolve));
    }
  }
  packer.end();
  const perMetre = Math.round(width / PRINTED_METRES);
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", numbers(width, height), Uint8Array.of(8, 6, 0, 0, 0)),
    chunk("pHYs", numbers(perMetre, perMetre), Uint8Array.of(1)),
    chunk("IDAT", await packed),
    chunk("IEND"),
  ]);
}
