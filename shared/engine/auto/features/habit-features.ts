import { featureGroup } from "./feature.ts";
import { DAY_SECONDS, isWeekend, localSeconds, weekdayOf } from "./visit-times.ts";

/** 1 at no distance, a half at `width`, and falling with the square beyond. */
const kernel = (distance: number, width: number): number => 1 / (1 + (distance * distance) / (width * width));

const HOUR_SECONDS = 3_600;
const NEVER_SECONDS = 400 * DAY_SECONDS;

/** The user's own earlier visits to a place: how many, how lately, and how like the present they were. */
export const HABITS = featureGroup({
  task: "next",
  features: {
    ownVisits: 0.3,
    ownVisitsThisWeek: 0.02,
    secondsSinceOwnVisit: 300,
    visitsSinceOwnVisit: 1,
    ownVisitsAtThisMinute: 0.01,
    ownVisitsAtThisHour: 0.01,
    ownVisitsOnSuchDays: 0.02,
    ownVisitsOnThisWeekday: 0.01,
    ownTransitions: 0.05,
    ownTransitionsAtThisPace: 0.02,
    ownVisitsAfterSuchGaps: 0.02,
    ownKindAtThisHour: 0.02,
  },
  write({ request: { city, context }, places, rows }, out) {
    out.secondsSinceOwnVisit.fill(NEVER_SECONDS, 0, places.length);
    const count = context?.visits.places.length ?? 0;
    if (!context || count === 0) return;
    const { places: visited, seconds } = context.visits;
    out.visitsSinceOwnVisit.fill(1_000, 0, places.length);
    const hasTime = Math.sign(context.seconds);
    const now = context.seconds || seconds[count - 1];
    const localNow = localSeconds(city, now);
    const [today, isWeekendNow] = [weekdayOf(localNow), isWeekend(localNow)];
    const logGap = (from: number, to: number): number => Math.log(to - from + 120);
    const gapNow = logGap(seconds[count - 1], now);
    const { kinds, kindNames } = city.content;
    const kindsAtThisHour = new Array<number>(kindNames.length + 1).fill(0);
    let allAtThisHour = 0.5;

    for (let i = 0; i < count; i++) {
      const age = now - seconds[i];
      // Habits change, but slowly.
      const weight = 1 / (1 + age / (30 * DAY_SECONDS));
      const local = localSeconds(city, seconds[i]);
      const apart = Math.abs(((localNow - local + DAY_SECONDS / 2) % DAY_SECONDS) - DAY_SECONDS / 2);
      // A visit of an hour ago is no sign that the user comes at this hour.
      const routine = age > DAY_SECONDS / 2 ? hasTime * weight : 0;
      const isSuchDay = isWeekend(local) === isWeekendNow;
      const atThisHour = routine * kernel(apart, HOUR_SECONDS) * (isSuchDay ? 1 : 0.3);
      kindsAtThisHour[kinds[visited[i]]] += atThisHour;
      allAtThisHour += atThisHour;

      const row = rows[visited[i]] - 1;
      if (row < 0) continue;
      const sameGap = i > 0 ? hasTime * weight * kernel(logGap(seconds[i - 1], seconds[i]) - gapNow, 0.5) : 0;
      out.ownVisits[row]++;
      out.ownVisitsThisWeek[row] += kernel(age, 4 * DAY_SECONDS);
      out.secondsSinceOwnVisit[row] = age;
      out.visitsSinceOwnVisit[row] = count - 1 - i;
      out.ownVisitsAtThisMinute[row] += routine * kernel(apart, 600);
      out.ownVisitsAtThisHour[row] += atThisHour;
      if (isSuchDay) out.ownVisitsOnSuchDays[row] += routine;
      if (weekdayOf(local) === today)
        out.ownVisitsOnThisWeekday[row] += routine * kernel(apart, 3 * HOUR_SECONDS);
      out.ownVisitsAfterSuchGaps[row] += sameGap;
      if (i === 0 || visited[i - 1] !== context.place) continue;
      out.ownTransitions[row] += weight;
      out.ownTransitionsAtThisPace[row] += sameGap;
    }
    for (let row = 0; row < places.length; row++)
      out.ownKindAtThisHour[row] = kindsAtThisHour[kinds[places[row]]] / allAtThisHour;
  },
});
