import type { Role } from "../domain/role.ts";

/** What is stored of a key. The key itself never is. */
export interface KeyRecord {
  id: string;
  hash: string;
  role: Role;
  /** Whether this public key may make guests. */
  guests?: boolean;
  /** The operator's own note of what the key is for. */
  name: string | null;
  /** Milliseconds since 1970. */
  createdAt: number;
}

export interface KeyStore {
  list(): Promise<KeyRecord[]>;
  /** The keys and the secret in one read. The secret is absent until it is made. */
  listWithSecret(): Promise<{ records: KeyRecord[]; secret?: string }>;
  /** Replaces any key of the same id. It also makes the secret, so that no answer has to. */
  put(record: KeyRecord): Promise<void>;
  delete(id: string): Promise<void>;
  /** The city's secret that signs tokens and answers' ids. The first call makes it. */
  tokenSecret(): Promise<string>;
}
