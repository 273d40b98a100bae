import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream/promises";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { BlobGoneError } from "../../shared/ports/blob-store.ts";
import { StoreUnavailableError } from "../../shared/ports/problem.ts";
import { s3BlobStore } from "../../shared/stores/s3.ts";
import { startMinio } from "../support/minio.ts";
import { blobStoreContract } from "./blob-contract.ts";

let minio;
let buckets = 0;
beforeAll(async () => {
  minio = await startMinio();
});
afterAll(() => minio.close());

const storeOf = (bucket, endpoint = minio.endpoint) =>
  s3BlobStore({ bucket, endpoint, region: minio.region, credentials: minio.credentials });

async function openBucket() {
  const bucket = `bucket-${++buckets}`;
  await minio.createBucket(bucket);
  return storeOf(bucket);
}

blobStoreContract(openBucket);

test("a listing goes past its first page, and leaves out folder markers", async () => {
  const blobs = await openBucket();
  const keys = Array.from({ length: 1_005 }, (_, index) => `inbox/${1_000 + index}.csv`);
  for (const unwritten = [...keys, "inbox/empty/"]; unwritten.length > 0; ) {
    await Promise.all(unwritten.splice(0, 10).map((key) => blobs.write(key, new Uint8Array())));
  }
  expect((await blobs.list("inbox/")).map((blob) => blob.key)).toEqual(keys);
});

test("a missing bucket is an outage, not a missing blob", async () => {
  const blobs = storeOf("no-such-bucket");
  await expect(blobs.read("models/a.bin")).rejects.toThrow(StoreUnavailableError);
  await expect(blobs.write("models/a.bin", new Uint8Array(1))).rejects.toThrow(StoreUnavailableError);
});

test("a stream outlasts dropped connections, and never joins two versions", async () => {
  const sockets = [];
  const relay = createServer((socket) => {
    sockets.push(socket);
    pipeline(socket, connect(Number(new URL(minio.endpoint).port), "127.0.0.1"), socket).catch(() => {});
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  onTestFinished(() => void relay.close());
  const direct = storeOf(minio.bucket);
  const relayed = storeOf(minio.bucket, `http://127.0.0.1:${relay.address().port}`);
  async function readWithDrop(duringPause) {
    const chunks = [];
    for await (const chunk of relayed.stream("uploads/i/0")) {
      if (chunks.push(chunk) > 1) continue;
      await duringPause?.();
      for (const socket of sockets) socket.destroy();
    }
    return Buffer.concat(chunks);
  }

  const written = randomBytes(30_000_000);
  await direct.write("uploads/i/0", written);
  expect((await readWithDrop()).equals(written)).toBe(true);
  expect(sockets).toHaveLength(2);
  const replace = () => direct.write("uploads/i/0", written.subarray(1));
  await expect(readWithDrop(replace)).rejects.toThrow(BlobGoneError);
});
