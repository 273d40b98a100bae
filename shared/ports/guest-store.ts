/** Counters belong to a window of time, such as a minute or a day. Windows are numbered, and only ever go up. */
export interface GuestStore {
  create(id: string, activeAt: number): Promise<void>;
  /** Never brings back a guest who is gone. */
  markActive(id: string, activeAt: number): Promise<void>;
  /** Atomic. False, with nothing counted, past the limit or for a guest who is gone. */
  countWrite(id: string, window: number, limit: number): Promise<boolean>;
  spent(counter: string, window: number): Promise<number>;
  spend(counter: string, window: number, bytes: number): Promise<void>;
}
