export type ProblemStatus = 400 | 401 | 403 | 404 | 405 | 409 | 413 | 415 | 422 | 429 | 500 | 503;

/** A refusal whose message is fit for the caller. The app turns it into `application/problem+json`. */
export class Problem extends Error {
  override name = "Problem";
  readonly status: ProblemStatus;
  /** The request field at fault, where there is one. */
  readonly field: string | undefined;

  constructor(status: ProblemStatus, detail: string, field?: string) {
    super(detail);
    this.status = status;
    this.field = field;
  }
}

/** A 429 that says when the limit ends. */
export class RateLimitProblem extends Problem {
  readonly retryAfterSeconds: number;

  constructor(detail: string, retryAfterSeconds: number) {
    super(429, detail);
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

/** A store failed or stayed throttled through its retries. Trying again later may work, so callers get a 503. */
export class StoreUnavailableError extends Error {
  override name = "StoreUnavailableError";
}
