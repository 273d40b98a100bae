import type { ControlStore } from "../control/records.ts";
import type { Router } from "../engine/itinerary/router.ts";
import type { BlobStore } from "../ports/blob-store.ts";
import type { FactStore } from "../ports/fact-store.ts";
import type { GuestStore } from "../ports/guest-store.ts";
import type { KeyStore } from "../ports/key-store.ts";
import { createLog, type Log } from "../ports/log.ts";
import { StoreUnavailableError } from "../ports/problem.ts";
import type { UsageStore } from "../ports/usage-store.ts";
import { createLive, type Live } from "./live.ts";
import type { ModelSources } from "./model-cache.ts";

/** All that a route may use. */
export interface Services extends Pick<ModelSources, "swapSliceMs"> {
  city: string;
  facts: FactStore;
  control: ControlStore;
  blobs: BlobStore;
  keys: KeyStore;
  guests: GuestStore;
  usage: UsageStore;
  /** This function's memory, by which a model that it couldn't hold is refused. No limit unless given. */
  requestMemoryMb?: number;
  /** Gives plans their true travel times and paths. Without it they are estimates. */
  router?: Router;
  /** The app expires its model and hidden places after every admin request, so routes need not. */
  live: Live;
  /** Starts the job without waiting for it. */
  wakeJob(): Promise<void>;
  /** Milliseconds since 1970. */
  now(): number;
  log: Log;
}

export type ServiceParts = Omit<Services, "live" | "now" | "log"> & Partial<Pick<Services, "now" | "log">>;

export function createServices(parts: ServiceParts): Services {
  const now = parts.now ?? Date.now;
  const log = parts.log ?? createLog({ city: parts.city, now });
  // The request for a run is stored by then, so the caller's retry only has to wake the job.
  const wakeJob = () =>
    parts.wakeJob().catch((cause) => {
      throw new StoreUnavailableError("The rebuild job can't be started.", { cause });
    });
  const complete = { ...parts, now, log, wakeJob };
  return { ...complete, live: createLive(complete) };
}
