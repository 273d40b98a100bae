export interface BlobInfo {
  key: string;
  bytes: number;
  /** Opaque. It changes when the blob is written again with other content. */
  version: string;
}

/** The bytes `from` up to `to`, of which there is at least one. */
export interface ByteRange {
  from: number;
  to: number;
}

/** One blob as it was when listed. */
export type BlobVersion = Pick<BlobInfo, "key" | "version">;

/**
 * Files under keys such as `models/ID.bin`. A blob appears whole or not at all.
 * A store that is failing throws `StoreUnavailableError`.
 */
export interface BlobStore {
  stat(key: string): Promise<BlobInfo | null>;
  /** By key. `prefix` ends in a slash. */
  list(prefix: string): Promise<BlobInfo[]>;
  /** The whole blob, alone in its buffer, so that a model can be used in place; null if there is none. */
  read(key: string): Promise<Uint8Array | null>;
  /** Throws `BlobGoneError` if there is no such blob, or if it is no longer at `version`. */
  stream(key: string, version?: string, range?: ByteRange): AsyncIterable<Uint8Array>;
  write(key: string, body: Uint8Array | AsyncIterable<Uint8Array>): Promise<void>;
  /** Throws `BlobGoneError` if the source has changed. */
  copy(source: BlobVersion, key: string): Promise<void>;
  /** Given a version, it leaves any other version alone. A missing blob is no error. */
  delete(key: string, version?: string): Promise<void>;
  /** Takes a PUT of exactly `bytes` bytes, with no key, for `URL_LIFETIME_SECONDS`. */
  uploadUrl(key: string, bytes: number): Promise<string>;
  /** Answers a GET, with no key, for `URL_LIFETIME_SECONDS`. */
  downloadUrl(key: string): Promise<string>;
}

export const URL_LIFETIME_SECONDS = 3_600;

export class BlobGoneError extends Error {
  override name = "BlobGoneError";

  constructor() {
    super("A stored file was deleted or replaced while it was needed.");
  }
}
