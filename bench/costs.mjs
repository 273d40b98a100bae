// Estimates a city's monthly bill from us-east-1's list prices of late 2026. The sizes and times are assumptions for 17,000
// places and 80,000 check-ins: change them to suit your city. A 1,024 MB function gets 0.58 of a core.
// An ordinary request takes 20 ms with its share of cold starts, and reads a profile. The heaviest public one has 500
// ratings and a limit of 100. The nightly run takes 60 s, or 10 s with nothing new. A request logs 700 bytes.
const usd = {
  request: (1.0 + 0.2) / 1e6, // HTTP API and Lambda
  gbSecond: 0.0000133334, // Lambda on arm64
  readUnit: 0.125 / 1e6,
  writeUnit: 0.625 / 1e6,
  logGb: 0.5 + 0.03, // taken in, and kept a month
  sentGb: 0.09,
  tableGb: 0.25 + 0.2, // stored, and backed up
  bucketGb: 0.023,
  bucketCall: 5 / 1e6, // a write or a list
  metricHour: 0.3 / 730,
};
const [tableGb, modelsGb, requestGb, rebuildGb] = [0.02, 0.3, 1, 3008 / 1024];
const MONTH_SECONDS = 30 * 86_400;

const storage = tableGb * usd.tableGb + modelsGb * usd.bucketGb;
const scan = ((tableGb * 1e9) / 4096) * usd.readUnit;
const nights = (seconds) => 30 * (seconds * rebuildGb * usd.gbSecond + scan + usd.metricHour);
const requests = (count, { ms, kb, readUnits = 0, writeUnits = 0 }) =>
  count * (usd.request + (ms / 1000) * requestGb * usd.gbSecond + readUnits * usd.readUnit) +
  count * (writeUnits * usd.writeUnit + (kb / 1e6) * usd.sentGb + 700e-9 * usd.logGb);

// A rebuild for edits takes 3 s and no scan. It makes 8 lists and writes in S3, writes 24 units, reads 30, and logs 3 KB.
// Two request functions then spend 0.3 s each on loading its model. shared/control/pacing.ts sets the gap between two.
const editRebuild =
  (3 * rebuildGb + 2 * 0.3 * requestGb) * usd.gbSecond +
  8 * usd.bucketCall +
  24 * usd.writeUnit +
  30 * usd.readUnit +
  3e-6 * usd.logGb;
const editGapSeconds = (3 * 3008 + 5400) / 130;
const edits = (MONTH_SECONDS / editGapSeconds) * editRebuild + 720 * usd.metricHour;

const month = (routes) =>
  routes.reduce((sum, route) => sum + requests(route.perSecond * MONTH_SECONDS, route), 0);
// Feedback on ten places writes a receipt and a log entry, deletes that entry later, and has its share of a summary.
// The heaviest names 100 places with ids of 40 bytes. Their summaries take at most 1 GB a million, for 13 months.
const feedback = { ms: 30, kb: 0.3, readUnits: 2, writeUnits: 4 };
const heaviestFeedback = { perSecond: 20, ms: 60, kb: 0.3, readUnits: 5, writeUnits: 21 };
const floodedUsage = 13 * ((heaviestFeedback.perSecond * MONTH_SECONDS) / 1e6) * usd.tableGb;
const flood =
  floodedUsage +
  month([
    heaviestFeedback,
    { perSecond: 5, ms: 3000, kb: 110 }, // twelve of the heaviest rows
    { perSecond: 25, ms: 250, kb: 45 }, // the heaviest recommendations and itineraries
    { perSecond: 1, ms: 2000, kb: 250 }, // trips of 14 days
    { perSecond: 2, ms: 2500, kb: 60, readUnits: 60 }, // the same from assistants, with 60 places given by name
    { perSecond: 20, ms: 20, kb: 30, readUnits: 1 }, // public reads
    { perSecond: 3, ms: 20, kb: 85 }, // the console's page, its script and /openapi.json
    { perSecond: 127, ms: 20, kb: 1 }, // other routes, most refused with 403
  ]);
// A guest's token adds to that. Each request that may carry one reads the largest guest, and each read of a user returns one.
const guestReads = 173 * 20 * usd.readUnit + 20 * (64 / 1e6) * usd.sentGb;
// A write that is refused, or a removal of nothing, is free to a guest. These are the dearest of each method, at 20 a second:
// two units count the write, and the reads are of the allowance, a few places and the guest again.
const freeWrites = [
  [2, 7], // POST
  [2, 27], // PUT
  [2, 19], // PATCH
  [0, 18], // DELETE
].reduce((sum, [writes, reads]) => sum + 20 * (writes * usd.writeUnit + reads * usd.readUnit), 0);
// All other writes use the allowance, whose fee buys at most a fifth of a write unit for a byte. The table holds 90 days of it.
const allowance = 30 * (20e6 / 5) * usd.writeUnit + 1.8 * usd.tableGb;
const guests = (guestReads + freeWrites) * MONTH_SECONDS + allowance;

console.log("idle", (storage + nights(10)).toFixed(2));
console.log("million", (storage + nights(60) + requests(1e6, { ms: 20, kb: 5, readUnits: 4 })).toFixed(2));
console.log("edits", edits.toFixed(2));
console.log("feedback", (requests(1e6, feedback) + 0.3 * usd.tableGb).toFixed(2));
console.log("flood", (storage + nights(60) + flood).toFixed(0));
console.log("guests", (storage + nights(60) + flood + guests).toFixed(0));
