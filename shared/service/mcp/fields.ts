/** The arguments that several tools share. Most are the routes' own fields, described again for a language model. */
import * as z from "zod";
import { isKind, KIND_NAMES } from "../../domain/kinds.ts";
import { keyed } from "../../domain/schemas.ts";
import { meaningOf } from "../../engine/places/meaning.ts";
import { PUBLIC_LIMITS } from "../caller.ts";
import { boundedList, id, lat, lon, rating, text } from "../routes/fields.ts";
import { bodyFilters } from "../routes/filter-fields.ts";
import { autoFields } from "../routes/method-fields.ts";
import { partyFields } from "../routes/party-fields.ts";

export const place = text(1_000).min(1, "must be a place's name or id");
export const places = (most: number) => boundedList(place, most).optional();

export const position = z.union(
  [place, z.strictObject({ lat, lon })],
  'must be a place\'s name or id, or { "lat": …, "lon": … }',
);
export type Position = z.input<typeof position>;

export const limit = z.int().min(1).max(50).optional().describe("How many places. Default 10.");
export const language = bodyFilters.language.describe('For names, where the data has them: "en", "ja".');

function adviceOnKind(name: string): string {
  const { kinds: [meant = "museum"] = [], tastes = [] } = meaningOf(name.slice(0, 100)) ?? {};
  const advice = `must be one of the kinds that describe_city lists, such as "${meant}"`;
  return tastes.length > 0 ? `${advice}; send a cuisine or a theme in tastes or interests` : advice;
}

/** Listing all the kinds in every tool would double the tool list, and `describe_city` has those that matter. */
const kind = z.string().refine(isKind, { error: ({ input }) => adviceOnKind(String(input)) });
export const kinds = boundedList(kind, KIND_NAMES.length).optional();

export const where = bodyFilters.where.describe(
  'Conditions on describe_city\'s attributes, as {"fee":"no"}. A place without the attribute fails, and most lack it.',
);

/** For the tools that list places. */
export const listFields = {
  near: position.optional().describe("A place's name or id, or a point. Nearer places come first."),
  radiusMeters: z.number().positive().optional().describe("With near: nothing farther than this."),
  kinds: kinds.describe('Only these of describe_city\'s kinds, as ["museum","park"].'),
  openAt: bodyFilters.openAt.describe(
    '"now", or a local time as "2027-05-08T19:30". Keeps only places known to be open then.',
  ),
  unknownHours: bodyFilters.unknownHours.describe('With openAt: "keep" adds places whose hours are unknown.'),
  where,
  language,
  limit,
};

const person = {
  interests: autoFields.interests.describe("From 1 to 5, by interest."),
  ratings: keyed(place, rating, PUBLIC_LIMITS.ratings).optional(),
  userId: id.optional(),
};

/** Who the advice is for. */
export const travellerFields = {
  interests: person.interests.describe(
    'Tastes from 1 (dislikes) to 5 (loves), by describe_city\'s interests or kinds, as {"history":5,"nightlife":1}. They weigh places and exclude none.',
  ),
  ratings: person.ratings.describe(
    "Places of this city that they have been to, by name or id, from 1 to 5. Brings more like the liked ones.",
  ),
  userId: person.userId.describe("Only if you were given the id of a stored user."),
  party: partyFields.party.describe(
    "Needs of the group. Drops places known not to suit and prefers those known to, so others may be unconfirmed.",
  ),
  people: boundedList(z.strictObject(person), 8)
    .optional()
    .describe(
      "2 to 8 travellers whose tastes differ, in place of one's. `suits` gives their indexes, from 0.",
    ),
  novelty: autoFields.novelty.describe("0 for the most famous places, 1 for less obvious ones. Default 0.5."),
  exclude: places(PUBLIC_LIMITS.exclude).describe("Places to leave out, by name or id."),
  excludeKinds: kinds.describe("Kinds to leave out."),
};
export type TravellerArguments = z.input<z.ZodObject<typeof travellerFields>>;
