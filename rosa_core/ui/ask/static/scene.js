// The visitor's photos of one thing. The page keeps the files, and the server holds them for a while under secret names.

import { forSending } from "./files.js";
import { learnModelHost, modelHost } from "./privacy.js";
import { post, remove } from "./server.js";

export class Photo {
  hasLooked = false;
  #sendable;
  #wishes;
  #upload = null;

  constructor(file, route, limits, wishes) {
    this.file = file;
    this.route = route;
    this.hasLooked = "live" in wishes; // the live camera has given its own advice
    this.#sendable = forSending(file, limits);
    this.#wishes = wishes;
  }

  /** The name on the server. The photo is sent if it is not there yet. */
  async name() {
    return (await this.#send()).photo;
  }

  /** A document's pages, or null for a photo. It settles as soon as the browser or the server has opened the file. */
  async pages() {
    return (await this.#sendable).wasOpened ? null : (await this.#send()).pages;
  }

  /** Have the server forget it, which also stops the work on it. */
  drop() {
    this.#upload?.then(({ photo }) => remove(`rosa_api/photos/${photo}`)).catch(() => {});
    this.#upload = null;
  }

  #send() {
    return (this.#upload ??= this.#sendable
      .then(({ file }) => post("rosa_api/photos", file, { query: { ...this.#wishes, model_host: modelHost() ?? "" } }))
      .then((reply) => (learnModelHost(reply.model_host), reply))
      .catch((failure) => {
        this.#upload = null;
        throw failure;
      }));
  }
}

export class Scene {
  photos = [];
  turns = []; // the earlier [question, answer] pairs about it
  wasAsked = false;
  unsaid = null; // advice and codes

  constructor(number) {
    this.number = number;
  }

  /** Whether the user has joined sides, and is yet to hear about them. */
  get awaitsQuestion() {
    return this.photos.length > 1 && !this.wasAsked;
  }

  add(photo) {
    this.photos.push(photo);
  }

  remove(photos) {
    this.photos = this.photos.filter((photo) => !photos.includes(photo));
    photos.forEach((photo) => photo.drop());
  }

  drop() {
    this.remove(this.photos);
  }

  /** Make a request that needs the names, sending the photos again if the server has let one go. */
  async use(request, photos = this.photos) {
    const names = () => Promise.all(photos.map((photo) => photo.name()));
    const first = await names();
    try {
      return await request(first);
    } catch (failure) {
      if (failure.key !== "server.photo_gone" || !photos.every((photo) => this.photos.includes(photo))) throw failure;
      // Another request may have sent them again already.
      if ((await names()).join() === first.join()) photos.forEach((photo) => photo.drop());
      return request(await names());
    }
  }

  /** Advice on the newest photo, and its codes; null if they have been given, or cannot be had yet. */
  async lookOnce() {
    const photo = this.photos.at(-1);
    if (!photo || photo.hasLooked) return null;
    photo.hasLooked = true;
    const look = await photo.name().then((name) => post(`rosa_api/photos/${name}/look`)).catch(() => null);
    photo.hasLooked = look !== null;
    return photo === this.photos.at(-1) ? look : null;
  }

  view({ side, angle, crop }, outlines = []) {
    const body = JSON.stringify({ side, angle, crop, outlines });
    return this.use((names) => post(`rosa_api/photos/${names}/view`, body, { as: "blob" }));
  }
}
