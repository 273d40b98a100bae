/** At most `limit` may be spent in one window of time. Windows are numbered, and only ever go up. */
export interface Spending {
  window: number;
  amount: number;
  limit: number;
}

/** Each `spend` is atomic. It is false, and counts nothing, past the limit or for a guest who is gone. */
export interface GuestStore {
  create(id: string, activeAt: number): Promise<void>;
  /** Never brings back a guest who is gone. */
  markActive(id: string, activeAt: number): Promise<void>;
  spendOfGuest(id: string, spending: Spending): Promise<boolean>;
  spendOfCity(spending: Spending): Promise<boolean>;
}
