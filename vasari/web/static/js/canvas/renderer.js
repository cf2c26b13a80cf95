// Draws works on a canvas, at a cost that depends on the screen size and not on the collection's.

/**
 * The works in view. Only the first `count` entries of each array are valid.
 * Lengths are in CSS pixels.
 * @typedef {object} Scene
 * @property {number} count
 * @property {Uint32Array} workIndices - Each work's index in the catalogue.
 * @property {Float32Array} left - The x of each work's cell.
 * @property {Float32Array} top - The y of each work's cell.
 * @property {number} cellSize
 * @property {number} width - The width of the canvas.
 * @property {number} height - The height of the canvas.
 * @property {number} pixelRatio - Device pixels per CSS pixel.
 * @property {boolean} isAnimating
 */

const MAX_DRAW_CALLS = 4000;
const MAX_VISIBLE_THUMBNAILS = 700;
// Between these cell sizes, an image changes from a square to its true aspect ratio.
const SQUARE_CELL_SIZE = 14;
const TRUE_ASPECT_CELL_SIZE = 30;
const PLACEHOLDER_COLOUR = "#ded9cf";
const PLACEHOLDER_PIXEL = 0xffcfd9de;
const FLAG_COLOUR = "#c98a12";

export class Renderer {
  #frameBuffer = null;

  /**
   * @param {object[]} works - The catalogue's works.
   * @param {import("./image-cache.js").ImageCache} imageCache
   */
  constructor(works, imageCache) {
    Object.assign(this, { works, imageCache });
    this.relativeWidths = Float32Array.from(works, (work) => Math.min(work.width / work.height, 1));
    this.relativeHeights = Float32Array.from(works, (work) =>
      Math.min(work.height / work.width, 1),
    );
    this.isFlagged = Uint8Array.from(works, (work) => work.flags.length > 0);
  }

  /**
   * Draw the works of `scene` and their quality flags, and fetch the images that were missing.
   * @param {CanvasRenderingContext2D} context
   * @param {Scene} scene
   */
  drawScene(context, scene) {
    this.imageCache.runFrame(() =>
      scene.count > MAX_DRAW_CALLS
        ? this.#blitPixels(context, scene)
        : this.#drawImages(context, scene),
    );
    if (scene.cellSize >= 9) this.#drawFlags(context, scene);
  }

  /** Return the [left, top, width, height] of a work's image in the cell at `left` and `top`. */
  getImageBox(workIndex, left, top, cellSize) {
    const innerSize = getInnerSize(cellSize);
    const aspectBlend = (cellSize - SQUARE_CELL_SIZE) / (TRUE_ASPECT_CELL_SIZE - SQUARE_CELL_SIZE);
    const maxShrink = innerSize * Math.min(Math.max(aspectBlend, 0), 1);
    const width = innerSize - maxShrink * (1 - this.relativeWidths[workIndex]);
    const height = innerSize - maxShrink * (1 - this.relativeHeights[workIndex]);
    return [left + (cellSize - width) / 2, top + (cellSize - height) / 2, width, height];
  }

  /** Draw each work with one canvas call, from its thumbnail, an atlas or its mean colour. */
  #drawImages(context, { count, workIndices, left, top, cellSize, pixelRatio, isAnimating }) {
    const { imageCache } = this;
    const { sheetColumns, cellsPerSheet, cellSides } = imageCache;
    const pixelSize = getInnerSize(cellSize) * pixelRatio;
    const useThumbnails =
      !isAnimating && count <= MAX_VISIBLE_THUMBNAILS && pixelSize > cellSides.at(-1);
    const preferredLevel = imageCache.chooseLevel(pixelSize);
    const levelsBySheet = [];
    for (let i = 0; i < count; i++) {
      const workIndex = workIndices[i];
      const [x, y, width, height] = this.getImageBox(workIndex, left[i], top[i], cellSize);
      const thumbnail =
        useThumbnails && imageCache.requestThumbnail(this.works[workIndex].id, pixelSize);
      if (thumbnail) {
        context.drawImage(thumbnail, x, y, width, height);
        continue;
      }
      const sheetIndex = Math.floor(workIndex / cellsPerSheet);
      const cellIndex = workIndex % cellsPerSheet;
      const level = (levelsBySheet[sheetIndex] ??= imageCache.requestSheet(
        sheetIndex,
        preferredLevel,
      ));
      if (level < 0) {
        context.fillStyle = imageCache.meanColours?.[workIndex] ?? PLACEHOLDER_COLOUR;
        context.fillRect(x, y, width, height);
        continue;
      }
      const side = cellSides[level];
      const sourceX = (cellIndex % sheetColumns) * side;
      const sourceY = Math.floor(cellIndex / sheetColumns) * side;
      context.drawImage(
        imageCache.sheetBitmaps[sheetIndex][level],
        sourceX + 0.5,
        sourceY + 0.5,
        side - 1,
        side - 1,
        x,
        y,
        width,
        height,
      );
    }
  }

  /** Copy pixels into one frame buffer, since tens of thousands of canvas calls are too slow. */
  #blitPixels(context, { count, workIndices, left, top, cellSize, width, height }) {
    const { imageCache } = this;
    const { sheetColumns, cellsPerSheet } = imageCache;
    const { imageData, targetPixels, bufferContext } = this.#getFrameBuffer(width, height);
    const [side, pixelsBySheet] =
      cellSize < 4 ? [1, imageCache.meanPixels] : [imageCache.cellSides[0], imageCache.sheetPixels];
    const tileSize = cellSize >= 7 ? getInnerSize(cellSize) : cellSize + 0.01;
    const isSheetRequested = new Uint8Array(imageCache.sheetNames.length);
    targetPixels.fill(0);
    for (let i = 0; i < count; i++) {
      const workIndex = workIndices[i];
      const sheetIndex = (workIndex / cellsPerSheet) | 0;
      const cellIndex = workIndex % cellsPerSheet;
      const sourcePixels = pixelsBySheet[sheetIndex];
      if (!sourcePixels && !isSheetRequested[sheetIndex]) imageCache.requestSheet(sheetIndex, 0);
      isSheetRequested[sheetIndex] = 1;
      const fallbackPixel = imageCache.meanPixels[sheetIndex]?.[cellIndex] ?? PLACEHOLDER_PIXEL;
      const cellOffset =
        (((cellIndex / sheetColumns) | 0) * side * sheetColumns + (cellIndex % sheetColumns)) *
        side;
      const xStart = Math.floor(left[i]);
      const yStart = Math.floor(top[i]);
      const tileWidth = Math.max(Math.floor(left[i] + tileSize) - xStart, 1);
      const tileHeight = Math.max(Math.floor(top[i] + tileSize) - yStart, 1);
      const xStop = Math.min(xStart + tileWidth, width);
      const yStop = Math.min(yStart + tileHeight, height);
      const xStep = side / tileWidth;
      for (let y = Math.max(yStart, 0); y < yStop; y++) {
        const rowOffset =
          cellOffset + ((((y - yStart + 0.5) * side) / tileHeight) | 0) * side * sheetColumns;
        for (let x = Math.max(xStart, 0); x < xStop; x++) {
          targetPixels[y * width + x] = sourcePixels
            ? sourcePixels[rowOffset + (((x - xStart + 0.5) * xStep) | 0)]
            : fallbackPixel;
        }
      }
    }
    bufferContext.putImageData(imageData, 0, 0);
    context.drawImage(bufferContext.canvas, 0, 0);
  }

  /** Return the frame buffer, reallocating it if `width` or `height` has changed. */
  #getFrameBuffer(width, height) {
    const current = this.#frameBuffer?.imageData;
    if (current?.width !== width || current.height !== height) {
      const imageData = new ImageData(width, height);
      this.#frameBuffer = {
        imageData,
        targetPixels: new Uint32Array(imageData.data.buffer),
        bufferContext: new OffscreenCanvas(width, height).getContext("2d"),
      };
    }
    return this.#frameBuffer;
  }

  /** Draw a triangle in the top right corner of each work that has a quality flag. */
  #drawFlags(context, { count, workIndices, left, top, cellSize }) {
    const side = Math.min(Math.max(cellSize * 0.22, 4), 14);
    context.beginPath();
    for (let i = 0; i < count; i++) {
      if (!this.isFlagged[workIndices[i]]) continue;
      const [x, y, width] = this.getImageBox(workIndices[i], left[i], top[i], cellSize);
      context.moveTo(x + width - side, y);
      context.lineTo(x + width, y);
      context.lineTo(x + width, y + side);
    }
    context.fillStyle = FLAG_COLOUR;
    context.fill();
  }
}

/** Return `cellSize` less the gap between neighbouring images. */
const getInnerSize = (cellSize) => cellSize - Math.max(cellSize * 0.07, 1);
