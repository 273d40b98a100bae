import { createHmac, timingSafeEqual } from "node:crypto";

export const signatureOf = (text: string, secret: string): string =>
  createHmac("sha256", secret).update(text).digest("base64url");

/** A value that anyone can read and nobody can alter. The prefix is signed too, so one kind can't pass for another. */
export function signValue(prefix: string, value: unknown, secret: string): string {
  const text = prefix + Buffer.from(JSON.stringify(value)).toString("base64url");
  return `${text}.${signatureOf(text, secret)}`;
}

/** Null unless `signValue` made exactly this text, with this prefix and secret. */
export function readSigned<Value>(prefix: string, signed: string, secret: string): Value | null {
  const [text] = signed.split(".");
  const [given, expected] = [signed, `${text}.${signatureOf(text, secret)}`].map((each) => Buffer.from(each));
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) return null;
  if (!text.startsWith(prefix)) return null;
  return JSON.parse(Buffer.from(text.slice(prefix.length), "base64url").toString());
}
