import { BlobGoneError } from "../../shared/ports/blob-store.ts";

/** As much of a blob store as imports use, in memory, for tests that make thousands of calls. */
export function memoryBlobs() {
  const blobs = new Map();
  let writes = 0;
  const stat = async (key) =>
    blobs.has(key) ? { key, bytes: blobs.get(key).bytes.length, version: blobs.get(key).version } : null;
  function bytesOf(key) {
    if (!blobs.has(key)) throw new BlobGoneError();
    return blobs.get(key).bytes;
  }
  async function write(key, body) {
    const chunks = [];
    for await (const chunk of body instanceof Uint8Array ? [body] : body) chunks.push(chunk);
    blobs.set(key, { bytes: Buffer.concat(chunks), version: String(writes++) });
  }
  return {
    stat,
    write,
    read: async (key) => blobs.get(key)?.bytes ?? null,
    list: (prefix) =>
      Promise.all(
        [...blobs.keys()]
          .filter((key) => key.startsWith(prefix))
          .sort()
          .map(stat),
      ),
    copy: async ({ key }, to) => write(to, bytesOf(key)),
    delete: async (key) => void blobs.delete(key),
    async *stream(key, _version, range) {
      yield bytesOf(key).subarray(range?.from, range?.to);
    },
  };
}
