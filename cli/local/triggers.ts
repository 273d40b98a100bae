import { join } from "node:path";
import { INBOX } from "../../shared/control/names.ts";
import type { JobTrigger } from "../../shared/jobs/context.ts";
import type { BlobStore } from "../../shared/ports/blob-store.ts";
import { note } from "../output.ts";

const NIGHTLY_HOUR = 3;

function nextNight(after: number): number {
  const night = new Date(after);
  if (night.getHours() >= NIGHTLY_HOUR) night.setDate(night.getDate() + 1);
  return night.setHours(NIGHTLY_HOUR, 0, 0, 0);
}

/**
 * What S3's events and the schedule do on AWS, as a check to call every second or so. Looking, rather than being told,
 * works on network and container mounts too, and catches up on a night that the machine slept through.
 */
export function triggerCheck(
  blobs: Pick<BlobStore, "list">,
  wake: (trigger: JobTrigger) => void,
  now = Date.now,
) {
  let nightlyAt = nextNight(now());
  let seen = new Set<string>();

  return async function check(): Promise<void> {
    if (now() >= nightlyAt) {
      nightlyAt = nextNight(now());
      wake("schedule");
    }
    const files = (await blobs.list(INBOX)).map(({ key, version }) => `${version} ${key}`);
    if (files.some((file) => !seen.has(file))) wake("wake");
    seen = new Set(files);
  };
}

/**
 * Compacts the table after each erasure, so that the user's data leaves its files too. A run of the job that was under
 * way may have imported rows of the user and removed them again, so it is compacted again when that run ends.
 */
export function erasureCheck(lastErasureAt: () => Promise<number | null>, compact: () => Promise<void>) {
  let compactedFor: number | null = null;
  return async function check(jobStartedAt = Number.POSITIVE_INFINITY): Promise<void> {
    const erasureAt = await lastErasureAt();
    if (erasureAt === null || (erasureAt === compactedFor && erasureAt < jobStartedAt)) return;
    await compact();
    compactedFor = erasureAt;
  };
}

/** Says once, though the inbox is listed every second, that a file there is passed over. */
export function unusableNotes(folder: string): (key: string, code: string) => void {
  const noted = new Set<string>();
  return (key, code) => {
    if (!noted.has(key))
      note(`${join(folder, key)} is passed over until it can be read and deleted (${code}).`);
    noted.add(key);
  };
}
