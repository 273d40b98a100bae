import { randomBytes } from "node:crypto";
import { buffer, text } from "node:stream/consumers";
import { beforeEach, expect, test } from "vitest";
import { BlobGoneError } from "../../shared/ports/blob-store.ts";

const bytesOf = (words) => new TextEncoder().encode(words);

/** What every blob store must do. `open` gives an empty one. */
export function blobStoreContract(open) {
  let blobs;
  beforeEach(async () => {
    blobs = await open();
  });
  const keysUnder = async (prefix) => (await blobs.list(prefix)).map((blob) => blob.key);

  test("a missing blob is null, an empty listing, and no error to delete", async () => {
    expect(await blobs.stat("models/none")).toBeNull();
    expect(await blobs.read("models/none")).toBeNull();
    expect(await blobs.list("models/")).toEqual([]);
    await blobs.delete("models/none");
    await blobs.delete("models/none", "any");
    await expect(text(blobs.stream("models/none"))).rejects.toThrow(BlobGoneError);
  });

  test.each([0, 5, 70_000])("%i bytes come back alone in their buffer", async (size) => {
    const written = randomBytes(size);
    await blobs.write("models/a.bin", written);
    const read = await blobs.read("models/a.bin");
    expect(written.equals(read)).toBe(true);
    expect([read.byteOffset, read.buffer.byteLength]).toEqual([0, size]);
    expect(await blobs.list("models/")).toEqual([await blobs.stat("models/a.bin")]);
  });

  test("a range of a blob streams alone", async () => {
    await blobs.write("models/a.bin", bytesOf("0123456789"));
    expect(await text(blobs.stream("models/a.bin", undefined, { from: 0, to: 2 }))).toBe("01");
    expect(await text(blobs.stream("models/a.bin", undefined, { from: 7, to: 10 }))).toBe("789");
  });

  test("a long stream is stored whole", async () => {
    const chunks = Array.from({ length: 19 }, () => randomBytes(1_000_003));
    await blobs.write("exports/e/visits.csv", ReadableStream.from(chunks));
    expect((await buffer(blobs.stream("exports/e/visits.csv"))).equals(Buffer.concat(chunks))).toBe(true);
  });

  test.each([1, 12])("a stream that breaks after %i MB leaves the old blob", async (megabytes) => {
    await blobs.write("exports/a", bytesOf("old"));
    async function* broken() {
      for (let sent = 0; sent < megabytes; sent++) yield new Uint8Array(1_000_000);
      throw new RangeError("the source broke");
    }
    await expect(blobs.write("exports/a", broken())).rejects.toThrow(RangeError);
    expect(await text(blobs.stream("exports/a"))).toBe("old");
  });

  test("listings are nested, in order, and keep to their prefix", async () => {
    for (const key of ["inbox/b.csv", "inbox/a/c.csv", "inboxes/x", "models/m"])
      await blobs.write(key, bytesOf(key));
    expect(await keysUnder("inbox/")).toEqual(["inbox/a/c.csv", "inbox/b.csv"]);
  });

  test("names with spaces, signs and accents can be listed, copied and deleted", async () => {
    const key = "inbox/μέρη 100% + more #1&.csv";
    await blobs.write(key, bytesOf("rows"));
    const [listed] = await blobs.list("inbox/");
    expect(listed.key).toBe(key);
    await blobs.copy(listed, "uploads/i/0");
    await blobs.delete(key, listed.version);
    expect(await keysUnder("inbox/")).toEqual([]);
    expect(await text(blobs.stream("uploads/i/0"))).toBe("rows");
  });

  test("an old version never reads, copies or deletes a newer upload of the same name", async () => {
    await blobs.write("inbox/visits.csv", bytesOf("first"));
    const old = await blobs.stat("inbox/visits.csv");
    await blobs.write("inbox/visits.csv", bytesOf("later"));
    await expect(text(blobs.stream(old.key, old.version))).rejects.toThrow(BlobGoneError);
    await expect(blobs.copy(old, "uploads/i/0")).rejects.toThrow(BlobGoneError);
    await blobs.delete(old.key, old.version);
    expect(await text(blobs.stream(old.key))).toBe("later");
    expect(await keysUnder("uploads/")).toEqual([]);
  });

  test.each(["", "rows"])("%j travels by upload and download URLs", async (body) => {
    const upload = await fetch(await blobs.uploadUrl("uploads/i/0", body.length), { method: "PUT", body });
    expect(upload.status).toBe(200);
    const download = await fetch(await blobs.downloadUrl("uploads/i/0"));
    expect([download.status, await download.text()]).toEqual([200, body]);
  });

  test("a URL allows only what it was made for", async () => {
    const uploadUrl = await blobs.uploadUrl("uploads/i/0", 4);
    const downloadUrl = await blobs.downloadUrl("uploads/i/0");
    const put = async (url, body) => (await fetch(url, { method: "PUT", body })).status;
    expect(await put(uploadUrl, "too long")).toBe(403);
    expect(await put(uploadUrl, "no")).toBe(403);
    expect(await put(downloadUrl, "rows")).toBe(403);
    expect(await put(uploadUrl.split("?")[0], "rows")).toBe(403);
    expect((await fetch(uploadUrl)).status).toBe(403);
    expect((await fetch(downloadUrl)).status).toBe(404);
  });
}
