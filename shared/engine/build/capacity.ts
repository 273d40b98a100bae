import { type City, placeCount, userCount } from "../dataset/city.ts";
import { CityTooLargeError } from "../errors.ts";

export const DEFAULT_REQUEST_MEMORY_MB = 1024;
export const DEFAULT_REBUILD_MEMORY_MB = 3008;

const MB = 2 ** 20;
/** The runtime, the SDK and a request's own memory. */
const RUNTIME_MB = 150;
/** The same for the job and its worker threads. */
const BUILD_RUNTIME_MB = 350;
/** A model's arrays, its scratch arrays, and what is not yet collected of the one before. */
const MEMORY_PER_MODEL_BYTE = 1.35;

/** About 13 seconds at Lambda's 625 Mbit/s, which leaves a cold start half of the gateway's 29 to decode and answer. */
const LARGEST_FILE_MB = 1000;

/** A model's file, and its arrays once all of it is loaded. Files of format 1 record no second size: they are the same. */
export interface ModelSize {
  bytes: number;
  memoryBytes?: number;
}

/** The largest model that a request function of this size can hold. */
export const largestModelBytes = (requestMemoryMb: number): number =>
  Math.max(0, ((requestMemoryMb - RUNTIME_MB) / MEMORY_PER_MODEL_BYTE) * MB);

/** Whether a function can answer from one model while it loads the other. */
export const fitTogether = (servedBytes: number, nextBytes: number, requestMemoryMb: number): boolean =>
  servedBytes + nextBytes <= largestModelBytes(requestMemoryMb);

export const neededRequestMb = (memoryBytes: number): number =>
  Math.ceil((memoryBytes / MB) * MEMORY_PER_MODEL_BYTE + RUNTIME_MB);

export const fitsMemory = ({ bytes, memoryBytes = bytes }: ModelSize, requestMemoryMb: number): boolean =>
  memoryBytes <= largestModelBytes(requestMemoryMb);

const linkCount = (city: City): number =>
  city.activity.columns.length + city.lists.places.columns.length + city.users.friends.columns.length;

/**
 * The bytes to spend on stored projection rows: an eighth of what the function can hold, and no more than a
 * multiple of the city's own size or 128 MB, since every byte is also read at each cold start.
 */
export const rowBudgetBytes = (city: City, requestMemoryMb: number): number =>
  Math.min(largestModelBytes(requestMemoryMb) / 8, MB + 64 * linkCount(city), 128 * MB);

/** What a model's largest arrays will take at least, so that a city far too large is refused before it is built. */
export function leastModelBytes(city: City): number {
  const { activity, places } = city;
  const located = places.lat.reduce((count, lat) => count + Number(!Number.isNaN(lat)), 0);
  const bytesPerPair = activity.times ? 20 : 16;
  return (
    bytesPerPair * activity.columns.length + 100 * placeCount(city) + (located > 100 ? 170 * located : 0)
  );
}

export function assertModelFits({ bytes, memoryBytes = bytes }: ModelSize, requestMemoryMb: number): void {
  if (bytes > LARGEST_FILE_MB * MB) {
    throw new CityTooLargeError(
      `The model's file takes ${Math.ceil(bytes / MB)} MB, and a request function can download only ${LARGEST_FILE_MB} MB before its first request times out. Split the city.`,
    );
  }
  if (fitsMemory({ bytes, memoryBytes }, requestMemoryMb)) return;
  throw new CityTooLargeError(
    `The model takes ${Math.ceil(memoryBytes / MB)} MB or more, too large for a request function of ${requestMemoryMb} MB. ` +
      `Set requestMemoryMb to at least ${neededRequestMb(memoryBytes)}, or split the city.`,
  );
}

/** Fitted to the peaks that bench/memory.ts measures on two threads. */
export function neededRebuildMb(city: City): number {
  // `auto` keeps training examples of a bounded number of trials. One of the next visit counts as half.
  const timedVisits = city.activity.times?.columns.length ?? 0;
  const trials = Math.min(3 * userCount(city), 21_000) + Math.min(0.15 * timedVisits, 8_000);
  const cityMb = (160 * linkCount(city) + 1_050 * (placeCount(city) + userCount(city))) / MB;
  // A small city is fitted on four folds at once, and a large one on one.
  const foldedMb = Math.max(cityMb, Math.min(2.2 * cityMb, 1_000));
  return Math.ceil(BUILD_RUNTIME_MB + (9_000 * trials) / MB + foldedMb);
}

export function assertBuildFits(city: City, rebuildMemoryMb: number): void {
  const neededMb = neededRebuildMb(city);
  if (neededMb <= rebuildMemoryMb) return;
  throw new CityTooLargeError(
    `This city needs about ${neededMb} MB to rebuild, and the rebuild function has ${rebuildMemoryMb} MB. ` +
      "Raise rebuildMemoryMb, or split the city.",
  );
}
