/** When people eat, and where. */
import type { Kind } from "../../domain/kinds.ts";
import { QueryError } from "../errors.ts";
import type { ClockHours, Day, Window } from "./day.ts";

export const MEAL_NAMES = ["breakfast", "lunch", "dinner"] as const;
export type Meal = (typeof MEAL_NAMES)[number];

/** For each meal, false for none, or the first and the last time at which it may start, as in "20:30". */
export type MealChoices = Partial<Record<Meal, boolean | readonly [string, string]>>;

type Custom = Record<Exclude<Meal, "breakfast">, ClockHours>;

/** When meals start, by the time zones of the countries that differ from `USUAL`. These are estimates, not measurements. */
const CUSTOMS: [zones: RegExp, Custom][] = [
  [/Madrid|Canary|Ceuta|Andorra|Athens|Nicosia/, { lunch: [13.5, 15], dinner: [20.5, 22] }],
  [/Argentina|Buenos_Aires|Montevideo|Asuncion|Santiago/, { lunch: [12.75, 14.5], dinner: [20.5, 22] }],
  [/Mexico_City|Cancun|Merida|Monterrey|Mazatlan/, { lunch: [13.5, 15], dinner: [19.5, 21.25] }],
  [
    /Rome|Vatican|San_Marino|Malta|Paris|Monaco|Lisbon|Madeira|Azores|Istanbul|Belgrade|Zagreb|Sao_Paulo|Bahia$|Lima|Bogota/,
    { lunch: [12.5, 14], dinner: [19.5, 21] },
  ],
  [
    /Kolkata|Karachi|Dhaka|Dubai|Riyadh|Qatar|Cairo|Beirut|Amman|Tehran|Casablanca|Tunis/,
    { lunch: [13, 14.5], dinner: [20, 21.5] },
  ],
  [
    /Oslo|Stockholm|Copenhagen|Helsinki|Reykjavik|Amsterdam/,
    { lunch: [11.5, 13.25], dinner: [17.75, 19.75] },
  ],
  [/Tokyo|Seoul|Shanghai|Taipei|Ho_Chi_Minh|Bangkok/, { lunch: [11.5, 13.25], dinner: [18, 20] }],
];
const USUAL: Custom = { lunch: [12, 13.75], dinner: [18.5, 20.5] };
const BREAKFAST: ClockHours = [7, 9];
/** For someone who asks for breakfast, and sets out late. */
const BRUNCH: ClockHours = [7, 10.5];

/** The kinds of place that can fill each time to eat, and how well, from 0 to 1. */
const FITS = {
  breakfast: { cafe: 1, bakery: 1 },
  morningBreak: { cafe: 0.35, bakery: 0.35 },
  lunch: { restaurant: 1, fast_food: 0.5, cafe: 0.3 },
  afternoonBreak: { cafe: 1, bakery: 1, dessert: 1 },
  dinner: { restaurant: 1, fast_food: 0.2 },
  eveningTreat: { dessert: 0.5 },
} satisfies Record<string, Partial<Record<Kind, number>>>;

/** A meal or a break on one date. It takes one stop. */
export interface Mealtime {
  /** Null for a break. */
  meal: Meal | null;
  /** When it may start. */
  starts: Window;
  fits: Partial<Record<Kind, number>>;
  /** The traveller wants none, or is already having it. */
  isOff: boolean;
  /** The day should not go without it. */
  isDue: boolean;
}

/** A meal is due if the day starts this long before its last start, and ends this long after its first. */
const DUE_MINUTES = { beforeLast: 30, afterFirst: 90 };
/** Nobody needs a break until the day is this many minutes old. */
const FIRST_BREAK_MINUTES = 75;
/** A break keeps this many hours from the meals around it. */
const BREAK_GAP_HOURS = 1.5;

function hoursOf(field: string, times: readonly [string, string]): ClockHours {
  const [first, last] = times.map((time) => Number(time.slice(0, 2)) + Number(time.slice(3)) / 60);
  const length = (last - first + 24) % 24;
  if (!(length <= 12))
    throw new QueryError(
      field,
      `${field}: must be the first and then the last time to start, as in ["20:30", "22:00"].`,
    );
  return [first, first + length];
}

/** `mealsAt` are the minutes at which the traveller is at a restaurant anyway, as at the day's start. */
export function mealtimesOf(zone: string, day: Day, choices: MealChoices, mealsAt: number[]): Mealtime[] {
  const hours = {
    breakfast: choices.breakfast ? BRUNCH : BREAKFAST,
    ...(CUSTOMS.find(([zones]) => zones.test(zone))?.[1] ?? USUAL),
  };
  const meals = MEAL_NAMES.flatMap((meal) => {
    const choice = choices[meal];
    if (typeof choice === "object") hours[meal] = hoursOf(`meals.${meal}`, choice);
    return day.daily(hours[meal]).map(([first, last]): Mealtime => {
      const isHad = mealsAt.some((minute) => minute >= first - 30 && minute <= last + 60);
      const isOff = choice === undefined ? isHad : !choice;
      const isSpanned = choice
        ? last >= 0 && first < day.minutes
        : last >= DUE_MINUTES.beforeLast && Math.max(first, 0) + DUE_MINUTES.afterFirst <= day.minutes;
      return { meal, starts: [first, last], fits: FITS[meal], isOff, isDue: isSpanned && !isOff };
    });
  });
  const { lunch, dinner } = hours;
  const breaksAt = (name: keyof typeof FITS, span: ClockHours) =>
    day.daily(span).map(
      ([first, last]): Mealtime => ({
        meal: null,
        starts: [Math.max(first, FIRST_BREAK_MINUTES), last],
        fits: FITS[name],
        isOff: false,
        isDue: false,
      }),
    );
  return [
    ...meals,
    ...breaksAt("morningBreak", [10, lunch[0] - 1]),
    ...breaksAt("afternoonBreak", [lunch[1] + BREAK_GAP_HOURS, dinner[0] - BREAK_GAP_HOURS]),
    ...breaksAt("eveningTreat", [dinner[0] + BREAK_GAP_HOURS, dinner[1] + BREAK_GAP_HOURS]),
  ].filter(
    ({ starts: [first, last] }) =>
      first <= last && last > -NEAR_MEAL_MINUTES && first < day.minutes + NEAR_MEAL_MINUTES,
  );
}

/** A booking this near to a mealtime is that meal. */
const NEAR_MEAL_MINUTES = 150;

/** The mealtime nearest to a minute, of those that pass a test. */
export function mealtimeNear(mealtimes: Mealtime[], minute: number, test: (mealtime: Mealtime) => unknown) {
  const distance = ({ starts: [first, last] }: Mealtime) => Math.max(first - minute, minute - last, 0);
  return mealtimes
    .filter((mealtime) => test(mealtime) && distance(mealtime) <= NEAR_MEAL_MINUTES)
    .sort((a, b) => distance(a) - distance(b))
    .at(0);
}
