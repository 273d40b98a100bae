import { Readable } from "node:stream";
import {
  CopyObjectCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
  S3ServiceException,
} from "@aws-sdk/client-s3";
import { BlobGoneError, type BlobInfo, type BlobStore, URL_LIFETIME_SECONDS } from "../ports/blob-store.ts";
import { StoreUnavailableError } from "../ports/problem.ts";

export interface S3Options {
  bucket: string;
  endpoint?: string;
  region?: string;
  credentials?: { accessKeyId: string; secretAccessKey: string };
}

const unavailable = (cause: unknown): StoreUnavailableError =>
  new StoreUnavailableError(
    `The bucket is unavailable (${cause instanceof Error ? cause.name : "no answer"}).`,
    {
      cause,
    },
  );

/** Missing, or not at the version asked for. */
const isGone = (error: unknown): boolean =>
  error instanceof S3ServiceException &&
  error.name !== "NoSuchBucket" &&
  [404, 412].includes(error.$metadata.httpStatusCode ?? 0);

async function orNull<Answer>(call: Promise<Answer>): Promise<Answer | null> {
  try {
    return await call;
  } catch (error) {
    if (isGone(error)) return null;
    throw unavailable(error);
  }
}

async function required<Answer>(call: Promise<Answer>): Promise<Answer> {
  return call.catch((error) => Promise.reject(unavailable(error)));
}

async function* chunksOf(body: unknown): AsyncIterable<Uint8Array> {
  try {
    // On Node the SDK's body is the HTTP response stream.
    yield* body as AsyncIterable<Uint8Array>;
  } catch (error) {
    throw unavailable(error);
  }
}

export function s3BlobStore({ bucket: Bucket, ...connection }: S3Options): BlobStore {
  const client = new S3Client({
    ...connection,
    forcePathStyle: Boolean(
      connection.endpoint ?? process.env.AWS_ENDPOINT_URL_S3 ?? process.env.AWS_ENDPOINT_URL,
    ),
    // Otherwise an upload URL is signed with the checksum of an empty body.
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    requestHandler: { connectionTimeout: 3_000, socketTimeout: 20_000 },
  });

  async function stat(key: string): Promise<BlobInfo | null> {
    const head = await orNull(client.send(new HeadObjectCommand({ Bucket, Key: key })));
    return head && { key, bytes: head.ContentLength ?? 0, version: head.ETag ?? "" };
  }

  const get = (Key: string, IfMatch?: string, Range?: string) =>
    orNull(client.send(new GetObjectCommand({ Bucket, Key, IfMatch, Range })));

  // This library and the one for uploads are loaded on demand, so that a cold start doesn't parse them.
  async function signedUrl(command: PutObjectCommand | GetObjectCommand): Promise<string> {
    const { getSignedUrl } = await import("@aws-sdk/s3-request-presigner");
    return getSignedUrl(client, command, { expiresIn: URL_LIFETIME_SECONDS });
  }

  return {
    stat,

    async list(Prefix) {
      const blobs: BlobInfo[] = [];
      let ContinuationToken: string | undefined;
      do {
        const page = await required(
          client.send(new ListObjectsV2Command({ Bucket, Prefix, ContinuationToken })),
        );
        for (const { Key: key, Size: bytes = 0, ETag: version = "" } of page.Contents ?? []) {
          // The S3 console makes a folder by storing an empty object with the folder's name.
          if (key && !key.endsWith("/")) blobs.push({ key, bytes, version });
        }
        ContinuationToken = page.NextContinuationToken;
      } while (ContinuationToken);
      return blobs;
    },

    async read(key) {
      const object = await get(key);
      if (!object) return null;
      // Filled in place: joining the chunks would hold a model twice.
      const bytes = new Uint8Array(object.ContentLength ?? 0);
      let filled = 0;
      for await (const chunk of chunksOf(object.Body)) {
        bytes.set(chunk, filled);
        filled += chunk.length;
      }
      return bytes;
    },

    // An idle connection is dropped after 20 s, and an import pauses longer than that to look up places.
    async *stream(key, version, range) {
      let etag = version;
      for (let offset = range?.from ?? 0; ; ) {
        const start = offset;
        const object = await get(
          key,
          etag,
          range || start > 0 ? `bytes=${start}-${range ? range.to - 1 : ""}` : undefined,
        );
        if (!object) throw new BlobGoneError();
        etag = object.ETag;
        try {
          for await (const chunk of chunksOf(object.Body)) {
            offset += chunk.length;
            yield chunk;
          }
          return;
        } catch (error) {
          if (offset === start) throw error;
          if (offset - start === object.ContentLength) return;
        }
      }
    },

    async write(Key, body) {
      const Body = body instanceof Uint8Array ? body : Readable.from(body, { highWaterMark: 1 });
      let sourceError: unknown;
      if (Body instanceof Readable)
        Body.once("error", (error) => {
          sourceError = error;
        });
      try {
        const { Upload } = await import("@aws-sdk/lib-storage");
        await new Upload({ client, params: { Bucket, Key, Body } }).done();
      } catch (error) {
        throw error === sourceError ? error : unavailable(error);
      }
    },

    async copy(source, Key) {
      const CopySource = [Bucket, ...source.key.split("/")].map(encodeURIComponent).join("/");
      const command = new CopyObjectCommand({
        Bucket,
        Key,
        CopySource,
        CopySourceIfMatch: source.version,
        // By default both are copied, which takes permissions that the job's role lacks.
        TaggingDirective: "REPLACE",
        AnnotationDirective: "EXCLUDE",
      });
      if (!(await orNull(client.send(command)))) throw new BlobGoneError();
    },

    async delete(Key, version) {
      // If-Match is what makes this safe on S3. The look beforehand is for compatible stores that ignore it.
      if (version !== undefined && (await stat(Key))?.version !== version) return;
      await orNull(client.send(new DeleteObjectCommand({ Bucket, Key, IfMatch: version })));
    },

    uploadUrl: (Key, ContentLength) => signedUrl(new PutObjectCommand({ Bucket, Key, ContentLength })),

    downloadUrl: (Key) =>
      signedUrl(new GetObjectCommand({ Bucket, Key, ResponseContentDisposition: "attachment" })),
  };
}
