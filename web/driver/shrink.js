const LONGEST_SIDE = 1600;
const QUALITY = 0.82;

/**
 * Makes an upright JPEG that is quick to send. What the browser cannot decode, such as HEIC, is left for the server.
 * @param {Blob} original
 * @returns {Promise<Blob>}
 */
export async function shrink(original) {
  const picture = new Image();
  picture.src = URL.createObjectURL(original);
  try {
    await picture.decode(); // an image element follows the EXIF orientation in every browser
    const scale = Math.min(1, LONGEST_SIDE / Math.max(picture.naturalWidth, picture.naturalHeight));
    const [width, height] = [picture.naturalWidth, picture.naturalHeight].map((side) => Math.max(1, Math.round(side * scale)));
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const context = canvas.getContext("2d");
    if (!context) return original;
    Object.assign(context, { fillStyle: "white", imageSmoothingQuality: "high" });
    context.fillRect(0, 0, width, height);
    context.drawImage(picture, 0, 0, width, height);
    return await new Promise((resolve) => canvas.toBlob((jpeg) => resolve(jpeg ?? original), "image/jpeg", QUALITY));
  } catch {
    return original;
  } finally {
    URL.revokeObjectURL(picture.src);
  }
}
