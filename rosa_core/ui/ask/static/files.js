// A file as it may be sent: no larger than the server takes, and without the place where it was taken.

import { Failure, words } from "./wording.js";

const TIFF_HEADER = /^(?:II\*\0|MM\0\*)|(?<=Exif\0\0)(?:II\*\0|MM\0\*)|II\*\0\x08\0\0\0|MM\0\*\0\0\0\x08/g;
const XMP_PLACE = /(GPS(?:Dest)?(?:Latitude|Longitude|Altitude)(?:=["']|>))([^"'<]*)/g;
const PNG_NOTES = ["eXIf", "iTXt", "tEXt", "zTXt"];
const GPS_TAG = 0x8825;
const TYPE_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8];

/** `wasOpened` says that the browser could tell it for a photo. */
export async function forSending(file, limits) {
  if (file.isFrame) return { file, wasOpened: true }; // drawn by this page
  // Other formats, and a JPEG that the browser cannot decode, are left to the server's loader.
  const copy = file.type === "image/jpeg" ? await redrawn(file, limits.photoPixels).catch(() => null) : null;
  if ((copy ?? file).size <= limits.photoBytes) return { file: copy ?? (await withoutPlace(file)), wasOpened: !!copy };
  throw new Failure("photo.too_many_bytes", words("photo.too_many_bytes", { megabytes: limits.photoBytes / 1e6 }));
}

export function drawn(source, width, height, maxPixels) {
  const scale = Math.min(1, Math.sqrt(maxPixels / (width * height)));
  const canvas = new OffscreenCanvas(Math.floor(width * scale), Math.floor(height * scale));
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(source, 0, 0, canvas.width, canvas.height);
  return canvas;
}

export const toJpeg = (canvas, quality = 0.92) => canvas.convertToBlob({ type: "image/jpeg", quality });

/** An upright copy with none of the camera's metadata. */
async function redrawn(file, maxPixels) {
  const bitmap = await createImageBitmap(file);
  try {
    return await toJpeg(drawn(bitmap, bitmap.width, bitmap.height, maxPixels));
  } finally {
    bitmap.close();
  }
}

/** Most browsers cannot decode HEIC or TIFF, so the place is overwritten where it stands and nothing else moves. */
async function withoutPlace(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const text = new TextDecoder("latin1").decode(bytes); // a character a byte
  if (text.startsWith("PNG", 1)) return new Blob(pngWithoutNotes(bytes, text));
  for (const { index } of text.matchAll(TIFF_HEADER)) eraseGps(bytes.subarray(index));
  for (const { index, 1: name, 2: value } of text.matchAll(XMP_PLACE)) {
    bytes.fill(32, index + name.length, index + name.length + value.length);
  }
  return new Blob([bytes]);
}

function eraseGps(tiff) {
  const view = new DataView(tiff.buffer, tiff.byteOffset);
  const short = (at) => view.getUint16(at, tiff[0] === 73);
  const long = (at) => view.getUint32(at, tiff[0] === 73);
  const entries = (table) => Array.from({ length: short(table) }, (_, index) => table + 2 + 12 * index);
  try {
    for (let table = long(4), seen = new Set(); table && !seen.has(table); table = long(table + 2 + 12 * short(table))) {
      seen.add(table);
      for (const gps of entries(table).filter((entry) => short(entry) === GPS_TAG).map((entry) => long(entry + 8))) {
        for (const entry of entries(gps)) {
          const size = TYPE_BYTES[short(entry + 2)] * long(entry + 4);
          if (size > 4) tiff.fill(0, long(entry + 8), long(entry + 8) + size);
        }
        tiff.fill(0, gps, gps + 2 + 12 * short(gps));
      }
    }
  } catch {} // pixels that only looked like a header, or a file that the server will refuse
}

/** Each chunk has a checksum, so whole ones are left out. */
function pngWithoutNotes(bytes, text) {
  const kept = [bytes.subarray(0, 8)];
  for (let at = 8, end; at + 8 <= bytes.length; at = end) {
    end = at + 12 + new DataView(bytes.buffer).getUint32(at);
    if (!PNG_NOTES.includes(text.slice(at + 4, at + 8))) kept.push(bytes.subarray(at, end));
  }
  return kept;
}
