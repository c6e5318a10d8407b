/** A picture goes into the chapter file as text, which every listener's app downloads whole. */
const MAX_BYTES = 150_000;
const LONGEST_SIDE = 1400;

function toDataUrl(blob: Blob): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  return new Promise((resolve) => {
    reader.onload = () => resolve(reader.result as string);
  });
}

/** From the first bytes, since a file's name may say anything. */
async function typeOf(file: Blob): Promise<string | undefined> {
  const opening = new Uint8Array(await file.slice(0, 2).arrayBuffer()).join();
  return { '255,216': 'image/jpeg', '137,80': 'image/png' }[opening];
}

function toJpeg(bitmap: ImageBitmap, side: number): Promise<Blob> {
  const scale = side / Math.max(bitmap.width, bitmap.height);
  const canvas = new OffscreenCanvas(Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale));
  const context = canvas.getContext('2d')!;
  // JPEG has no transparency.
  context.fillStyle = '#fff';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: 'image/jpeg', quality: 0.8 });
}

/** A file as a `data:` URL: as it is if it is a small JPEG or PNG, else as a JPEG that is small enough. */
export async function readPicture(file: File): Promise<{ image: string; note?: string }> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} is not a picture; choose a JPEG or PNG.`);
  });
  const type = await typeOf(file);
  if (type && file.size <= MAX_BYTES) return { image: await toDataUrl(new Blob([file], { type })) };
  for (
    let side = Math.min(LONGEST_SIDE, Math.max(bitmap.width, bitmap.height));
    ;
    side = Math.ceil(side * 0.8)
  ) {
    const jpeg = await toJpeg(bitmap, side);
    if (jpeg.size > MAX_BYTES) continue;
    const note = `Made into a JPEG of ${side} pixels and ${Math.ceil(jpeg.size / 1000)} KB. For the full size, give a web address.`;
    return { image: await toDataUrl(jpeg), note };
  }
}
