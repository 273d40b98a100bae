import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { Readable } from "node:stream";
import type { ReadableStream as NodeWebStream } from "node:stream/web";
import { type BlobStore, URL_LIFETIME_SECONDS } from "../ports/blob-store.ts";

export const BLOB_PATH = "/blobs/";

export interface SignedUrlOptions {
  /** Such as `http://127.0.0.1:8787`. A function, since the port may be chosen after the store is made. */
  baseUrl?(): string;
  now?(): number;
}

/** What a URL allows. */
interface Grant {
  method: string;
  key: string;
  bytes: number;
  expiresAt: number;
}

class WrongSizeError extends Error {}

async function* exactly(bytes: number, chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let received = 0;
  for await (const chunk of chunks) {
    received += chunk.length;
    if (received > bytes) break;
    yield chunk;
  }
  if (received !== bytes) throw new WrongSizeError();
}

const refusal = (status: number, text: string) => new Response(text, { status });

/** The folder's counterpart of S3's presigned URLs. They last no longer than the process. */
export function signedUrls(
  blobs: Pick<BlobStore, "stat" | "stream" | "write">,
  { baseUrl = () => "http://127.0.0.1", now = Date.now }: SignedUrlOptions,
) {
  const secret = randomBytes(32);
  const sign = (text: string) => createHmac("sha256", secret).update(text).digest();

  async function urlFor(method: string, key: string, bytes = 0): Promise<string> {
    const grant: Grant = { method, key, bytes, expiresAt: now() + URL_LIFETIME_SECONDS * 1_000 };
    const text = Buffer.from(JSON.stringify(grant)).toString("base64url");
    const name = encodeURIComponent(key.slice(key.lastIndexOf("/") + 1));
    return `${baseUrl()}${BLOB_PATH}${name}?grant=${text}&signature=${sign(text).toString("base64url")}`;
  }

  function grantOf(request: Request): Grant | null {
    const query = new URL(request.url).searchParams;
    const text = query.get("grant") ?? "";
    const given = Buffer.from(query.get("signature") ?? "", "base64url");
    const expected = sign(text);
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) return null;
    const grant: Grant = JSON.parse(Buffer.from(text, "base64url").toString());
    return grant.method === request.method && now() < grant.expiresAt ? grant : null;
  }

  async function upload({ key, bytes }: Grant, request: Request): Promise<Response> {
    const chunks = request.body ? Readable.fromWeb(request.body as NodeWebStream) : Readable.from([]);
    try {
      await blobs.write(key, exactly(bytes, chunks));
      return new Response();
    } catch (error) {
      if (error instanceof WrongSizeError) return refusal(403, `This URL takes exactly ${bytes} bytes.`);
      throw error;
    }
  }

  async function download({ key }: Grant): Promise<Response> {
    const blob = await blobs.stat(key);
    if (!blob) return refusal(404, "The file is no longer kept.");
    const headers = {
      "content-type": "application/octet-stream",
      "content-disposition": "attachment",
      "content-length": String(blob.bytes),
    };
    return new Response(Readable.toWeb(Readable.from(blobs.stream(key))) as ReadableStream, { headers });
  }

  return {
    uploadUrl: (key: string, bytes: number) => urlFor("PUT", key, bytes),
    downloadUrl: (key: string) => urlFor("GET", key),
    async handle(request: Request): Promise<Response> {
      const grant = grantOf(request);
      if (!grant) return refusal(403, "This URL is wrong or has expired.");
      return grant.method === "PUT" ? upload(grant, request) : download(grant);
    },
  };
}
