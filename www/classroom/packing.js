// Text made short, in the letters that chat programs and HTML leave alone: deflate, then base64url.

/** @param {string} text */
export async function pack(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * @param {string} packed
 * @param {number} mostBytes
 * @param {{ tooLarge: Error, damaged: Error }} refusals
 */
export async function unpack(packed, mostBytes, { tooLarge, damaged }) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      size += chunk.length;
      if (size > mostBytes) throw tooLarge;
      output.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
      letter.charCodeAt(0),
    );
    return await new Response(
      new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
    ).text();
  } catch {
    throw size > mostBytes ? tooLarge : damaged;
  }
}
