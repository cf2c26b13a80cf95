// Loads and caches the images of works at each level of detail: mean colours, atlas sheets and
// single thumbnails.
import { buildApiUrl, buildThumbnailUrl } from "../api.js";

const THUMBNAIL_SIDES = [96, 256, 640];
const MAX_THUMBNAIL_CACHE_BYTES = 160e6;
const RETRY_DELAY_MILLISECONDS = 5000;

/** Fetches images with limited concurrency. Jobs that have not started can be cleared. */
class FetchQueue {
  #pendingJobs = new Map();
  #inFlightKeys = new Set();
  #failedKeys = new Set();

  /** `onSettled` is called after each fetch, whether it succeeded or failed. */
  constructor(maxConcurrency, onSettled) {
    Object.assign(this, { maxConcurrency, onSettled });
  }

  get isIdle() {
    return this.#inFlightKeys.size === 0;
  }

  /** Discard the jobs that have not started. */
  clearPending() {
    this.#pendingJobs.clear();
  }

  /** Queue a fetch of `getUrl()` for `onBitmap`, unless `key` is in flight or recently failed. */
  addJob(key, getUrl, onBitmap) {
    if (this.#inFlightKeys.has(key) || this.#failedKeys.has(key)) return;
    this.#pendingJobs.set(key, { getUrl, onBitmap });
  }

  /** Start pending jobs until `maxConcurrency` are in flight. */
  startJobs() {
    for (const [key, job] of this.#pendingJobs) {
      if (this.#inFlightKeys.size >= this.maxConcurrency) return;
      this.#pendingJobs.delete(key);
      this.#runJob(key, job);
    }
  }

  /** Fetch and decode one image. After a failure, `key` is skipped until the retry delay ends. */
  async #runJob(key, { getUrl, onBitmap }) {
    this.#inFlightKeys.add(key);
    try {
      onBitmap(await createImageBitmap(await (await fetch(getUrl())).blob()));
    } catch {
      this.#failedKeys.add(key); // the work keeps its coarser image, or its placeholder
      setTimeout(() => this.#failedKeys.delete(key), RETRY_DELAY_MILLISECONDS);
    }
    this.#inFlightKeys.delete(key);
    this.startJobs();
    this.onSettled();
  }
}

export class ImageCache {
  /** Called whenever a fetch ends. */
  onLoad = () => {};
  #sheetQueue = new FetchQueue(3, () => this.onLoad());
  #thumbnailQueue = new FetchQueue(4, () => this.onLoad());
  /** `{side, bitmap}` by work id, ordered from the least to the most recently used. */
  #thumbnails = new Map();
  #thumbnailBytes = 0;

  /** The argument is the `atlas` field of `/api/collection`. */
  constructor({ sheets, columns, sides, colours }) {
    this.sheetNames = sheets;
    this.sheetColumns = columns;
    this.cellsPerSheet = columns ** 2;
    this.cellSides = sides;
    this.meanColours = colours;
    /** Each sheet's bitmap at each level, or null until it is loaded. */
    this.sheetBitmaps = sheets.map(() => sides.map(() => null));
    /** Each sheet's coarsest level as 32-bit pixels. */
    this.sheetPixels = sheets.map(() => null);
    const meanPixels = colours && Uint32Array.from(colours, convertHexToPixel);
    /** Each sheet with one pixel per work. If `colours` is set, this needs no fetch. */
    this.meanPixels = sheets.map((_, i) =>
      meanPixels?.subarray(i * this.cellsPerSheet, (i + 1) * this.cellsPerSheet),
    );
  }

  get isIdle() {
    return this.#sheetQueue.isIdle && this.#thumbnailQueue.isIdle;
  }

  /** Call `draw`, and then fetch only the images that it requested. */
  runFrame(draw) {
    const queues = [this.#sheetQueue, this.#thumbnailQueue];
    queues.forEach((queue) => queue.clearPending());
    draw();
    queues.forEach((queue) => queue.startJobs());
  }

  /** Return the atlas level for an image of `pixelSize` device pixels. */
  chooseLevel(pixelSize) {
    const level = this.cellSides.findIndex((side) => side * 1.2 >= pixelSize);
    return level < 0 ? this.cellSides.length - 1 : level;
  }

  /** Return `level` if it is loaded. Otherwise queue it, and return the finest loaded level or -1. */
  requestSheet(sheetIndex, level) {
    const bitmaps = this.sheetBitmaps[sheetIndex];
    if (bitmaps[level]) return level;
    this.#sheetQueue.addJob(
      `${sheetIndex} ${level}`,
      () => buildApiUrl(`atlas/${this.sheetNames[sheetIndex]}`, { side: this.cellSides[level] }),
      (bitmap) => {
        bitmaps[level] = bitmap;
        if (level > 0) return;
        this.sheetPixels[sheetIndex] = readPixels(bitmap, 1);
        this.meanPixels[sheetIndex] ??= readPixels(bitmap, this.cellSides[0]);
      },
    );
    return bitmaps.findLastIndex(Boolean);
  }

  /** Return a work's cached thumbnail, if any, and queue a larger one if `pixelSize` needs it. */
  requestThumbnail(workId, pixelSize) {
    const side =
      THUMBNAIL_SIDES.find((candidate) => candidate * 1.1 >= pixelSize) ?? THUMBNAIL_SIDES.at(-1);
    const cached = this.#thumbnails.get(workId);
    if (cached) {
      this.#thumbnails.delete(workId); // reinserting marks it as the most recently used
      this.#thumbnails.set(workId, cached);
    }
    if (!cached || cached.side < side) {
      this.#thumbnailQueue.addJob(
        workId,
        () => buildThumbnailUrl(workId, side),
        (bitmap) => this.#storeThumbnail(workId, { side, bitmap }),
      );
    }
    return cached?.bitmap;
  }

  /** Cache `thumbnail`, and evict the least recently used ones while over the size limit. */
  #storeThumbnail(workId, thumbnail) {
    this.#evictThumbnail(workId);
    this.#thumbnails.set(workId, thumbnail);
    this.#thumbnailBytes += getByteSize(thumbnail.bitmap);
    while (this.#thumbnailBytes > MAX_THUMBNAIL_CACHE_BYTES) {
      this.#evictThumbnail(this.#thumbnails.keys().next().value);
    }
  }

  /** Remove the thumbnail of `workId` from the cache, and release its bitmap. */
  #evictThumbnail(workId) {
    const cached = this.#thumbnails.get(workId);
    if (!cached) return;
    this.#thumbnailBytes -= getByteSize(cached.bitmap);
    cached.bitmap.close();
    this.#thumbnails.delete(workId);
  }
}

const getByteSize = (bitmap) => 4 * bitmap.width * bitmap.height;

/** Convert `hexColour`, such as "#aabbcc", to an opaque pixel with red in the lowest byte. */
function convertHexToPixel(hexColour) {
  const rgb = parseInt(hexColour.slice(1), 16);
  return 0xff000000 | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16);
}

/** Return the 32-bit pixels of `bitmap`, downscaled by `downscaleFactor`. */
function readPixels(bitmap, downscaleFactor) {
  const [width, height] = [bitmap.width / downscaleFactor, bitmap.height / downscaleFactor];
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, width, height);
  return new Uint32Array(context.getImageData(0, 0, width, height).data.buffer);
}
