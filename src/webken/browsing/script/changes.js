// Changes that a snapshot's text cannot show: a canvas's pixels, a style, a scroll.

const SAMPLE = 256;
const MOST_CANVASES = 8;

let restyles = 0;
const restyling = new MutationObserver(() => {
  restyles++;
  restyling.disconnect();
});

/** A number that changes with the pixels. @param {HTMLCanvasElement} canvas */
function fingerprint(canvas) {
  const pen = new OffscreenCanvas(SAMPLE, SAMPLE).getContext("2d", { willReadFrequently: true });
  if (!pen) return 0;
  try {
    pen.imageSmoothingQuality = "medium";
    pen.drawImage(canvas, 0, 0, SAMPLE, SAMPLE);
    const pixels = new Int32Array(pen.getImageData(0, 0, SAMPLE, SAMPLE).data.buffer);
    return pixels.reduce((hash, pixel) => (Math.imul(hash, 31) + pixel + (pixel >>> 24)) | 0, 0);
  } catch {
    // It is empty, or holds another site's picture.
    return 0;
  }
}

/** Values to compare with those of the last snapshot. @param {HTMLCanvasElement[]} canvases */
export function watchLook(canvases) {
  restyling.observe(document, { subtree: true, attributes: true, childList: true });
  return { canvases: canvases.slice(0, MOST_CANVASES).map(fingerprint), styles: `${restyles} ${scrollX} ${scrollY}` };
}
