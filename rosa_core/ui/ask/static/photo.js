// The visitor's photo. The page keeps the file, and the server holds it for a while under a secret name.

import { post, remove } from "./server.js";
import { Failure, words } from "./wording.js";

export class Photo {
  turns = []; // the earlier [question, answer] pairs about it
  #file;
  #strategy;
  #upload = null;

  constructor(file, limits, strategy) {
    this.#file = forSending(file, limits);
    this.#strategy = strategy;
  }

  /** The name on the server. The photo is sent if it is not there yet. */
  name() {
    this.#upload ??= this.#file
      .then((file) => post("rosa_api/photos", file, { query: { strategy: this.#strategy } }))
      .then((reply) => reply.photo)
      .catch((failure) => {
        this.#upload = null;
        throw failure;
      });
    return this.#upload;
  }

  /** Make a request that needs the name, sending the photo again if the server has let it go. */
  async use(request, signal) {
    const upload = this.name();
    try {
      return await request(await upload);
    } catch (failure) {
      if (failure.key !== "server.photo_gone" || signal.aborted) throw failure;
      if (this.#upload === upload) this.#upload = null;
      return request(await this.name());
    }
  }

  async look() {
    return post(`rosa_api/photos/${await this.name()}/look`);
  }

  async view({ angle, crop }, outlines = []) {
    return post(`rosa_api/photos/${await this.name()}/view`, JSON.stringify({ angle, crop, outlines }), { as: "blob" });
  }

  /** Have the server forget it, which also stops the work on it. */
  drop() {
    this.#upload?.then((name) => remove(`rosa_api/photos/${name}`)).catch(() => {});
  }
}

async function forSending(file, limits) {
  // Other formats, and a JPEG that the browser cannot decode, are left to the server's loader.
  const sent = file.type === "image/jpeg" ? await redrawn(file, limits.photoPixels).catch(() => file) : file;
  if (sent.size <= limits.photoBytes) return sent;
  throw new Failure("photo.too_many_bytes", words("photo.too_many_bytes", { megabytes: limits.photoBytes / 1e6 }));
}

/** An upright copy without the camera's metadata, which tells where it was taken. */
async function redrawn(file, maxPixels) {
  const bitmap = await createImageBitmap(file);
  try {
    return await toJpeg(bitmap, bitmap.width, bitmap.height, maxPixels);
  } finally {
    bitmap.close();
  }
}

export function toJpeg(source, width, height, maxPixels = Infinity) {
  const scale = Math.min(1, Math.sqrt(maxPixels / (width * height)));
  const canvas = new OffscreenCanvas(Math.floor(width * scale), Math.floor(height * scale));
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(source, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 });
}
