import { createHmac, hash, timingSafeEqual } from "node:crypto";

export type Signer = (text: string) => string;

export const hmacWith =
  (secret: string): Signer =>
  (text) =>
    createHmac("sha256", secret).update(text).digest("base64url");

/**
 * Every answer is signed, and this takes half the time of an HMAC. SHA-3 allows no length extension, so hashing the
 * secret and then the text is a sound code for it.
 */
export const sha3With =
  (secret: string): Signer =>
  (text) =>
    hash("sha3-256", secret + text, "base64url");

/** A value that anyone can read and nobody can alter. The prefix is signed too, so one kind can't pass for another. */
export function signValue(prefix: string, value: unknown, sign: Signer): string {
  const text = prefix + Buffer.from(JSON.stringify(value)).toString("base64url");
  return `${text}.${sign(text)}`;
}

/** Null unless `signValue` made exactly this text, with this prefix and signer. */
export function readSigned<Value>(prefix: string, signed: string, sign: Signer): Value | null {
  const [text] = signed.split(".");
  const [given, expected] = [signed, `${text}.${sign(text)}`].map((each) => Buffer.from(each));
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) return null;
  if (!text.startsWith(prefix)) return null;
  return JSON.parse(Buffer.from(text.slice(prefix.length), "base64url").toString());
}
