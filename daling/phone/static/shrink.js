// Makes a photo smaller before it is sent, since the upload takes longer than the reading.

// More than the laptop reads of a usual table, which is half of a 12 MP photo's 4,032.
const LONG_SIDE = 2560;
const QUALITY = 0.85;
// A smaller file is sent sooner than it is shrunk.
const LEAST_BYTES = 1_200_000;

// Only for a photo fresh from the camera. A browser draws a file that was cut short as if it were whole.
export async function shrunk(file) {
  if (file.size < LEAST_BYTES) return file;
  const picture = new Image();
  picture.src = URL.createObjectURL(file);
  try {
    await picture.decode();
    const scale = Math.min(1, LONG_SIDE / Math.max(picture.naturalWidth, picture.naturalHeight));
    const canvas = document.createElement("canvas");
    canvas.width = picture.naturalWidth * scale;
    canvas.height = picture.naturalHeight * scale;
    const context = canvas.getContext("2d");
    context.imageSmoothingQuality = "high";
    context.drawImage(picture, 0, 0, canvas.width, canvas.height);
    const copy = await new Promise((done) => canvas.toBlob(done, "image/jpeg", QUALITY));
    return copy && copy.size < file.size ? copy : file;
  } catch {
    return file; // The laptop reads more formats than a browser, and names what is wrong with the rest.
  } finally {
    URL.revokeObjectURL(picture.src);
  }
}
