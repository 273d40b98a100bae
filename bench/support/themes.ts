// Does liking a few places of one theme give more of that theme?
// Themes and errands are told by the patterns below, on categories or else on names, and never by the engine's own kinds.

import { placeCount } from "../../shared/engine/dataset/city.ts";
import { placeAt } from "../../shared/engine/dataset/place-columns.ts";
import { KINDS, type Model, type Query, recommend } from "../../shared/engine/index.ts";
import { kindOf } from "../../shared/engine/places/content.ts";
import { sampleOf } from "../../shared/evaluation/split.ts";
import { distributionOf, mean } from "../../shared/evaluation/statistics.ts";
import { cachedPer } from "../../shared/math/cached.ts";
import { range, rowLength } from "../../shared/math/sparse.ts";

const THEMES = {
  jazz: /jazz|music venue/,
  museums: /museum/,
  galleries: /galler/,
  theatres: /^(?!.*movie).*theat(er|re)/,
  cinemas: /cinema|movie/,
  parks: /\bpark$/,
  churches: /church$|cathedral|chapel/,
  books: /book(s|store|shop)\b/,
  coffee: /coffee/,
  bakeries: /baker(y|ies)/,
  "ice cream": /ice cream|gelat/,
  pizza: /pizz/,
  burgers: /burger/,
  sushi: /sushi/,
  Thai: /\bthai\b/,
  Mexican: /mexican|taqueria|\btacos?\b/,
  barbecue: /bbq|barbe[cq]ue/,
  diners: /\bdiners?\b/,
  pubs: /\bpubs?\b|tavern/,
  beer: /\bbeer\b|brew(ery|ing)/,
};
const ERRAND =
  /airport|terminal [a-d\d]|station|subway$|tunnel|hotel$|office|\bhq\b|\bbank$|pharmacy|\bgym\b|school|hospital|^road$|private/;
const PROFILES_PER_THEME = 5;
/** The liked places are drawn from this many of a theme's most visited. */
const POOL = 20;
const LEAST_PLACES = 8;

const themesOf = cachedPer((model: Model) => {
  const places = Array.from(range(placeCount(model)), (place) => {
    const { id, name, categories, likes, closed } = placeAt(model.places, place);
    const kind = kindOf(model, place);
    const texts = categories.length > 0 ? categories : [name ?? ""];
    const matches = (pattern: RegExp) => texts.some((text) => pattern.test(text.toLowerCase().trim()));
    const visitors = model.activity.columns.length > 0 ? rowLength(model.visitors, place) : (likes ?? 0);
    return { id, label: name ?? categories[0], matches, visitors, closed, group: kind && KINDS[kind].group };
  }).sort((a, b) => b.visitors - a.visitors);
  const themes = Object.entries(THEMES).flatMap(([name, pattern]) => {
    const pool = places.filter(({ closed, matches }) => !closed && matches(pattern) && !matches(ERRAND));
    return pool.length < LEAST_PLACES ? [] : { name, pattern, pool: pool.slice(0, POOL) };
  });
  return { themes, byId: new Map(places.map((place) => [place.id, place])) };
});

/** Shares of the top ten, in percent. With `show`, it prints one answer for each theme. */
export function measureThemes(model: Model, query: Query, show = false) {
  const { themes, byId } = themesOf(model);
  const answerFor = (liked: { id: string }[], disliked: { id: string }[] = [], limit = 10) => {
    const ratings = new Map(liked.map(({ id }) => [id, 5]));
    for (const { id } of disliked) ratings.set(id, 1);
    return recommend(model, { ...query, ratings, limit }).items.flatMap(
      ({ placeId }) => byId.get(placeId) ?? [],
    );
  };
  const answers = themes.flatMap(({ name, pattern, pool }, index) =>
    Array.from(range(PROFILES_PER_THEME), (seed) => {
      const liked = sampleOf(pool, 3, seed + 1);
      const other = themes[(index + 1 + 3 * seed) % themes.length];
      const top = answerFor(liked);
      const mixed = answerFor([...liked.slice(0, 2), ...sampleOf(other.pool, 2, seed + 1)]);
      const shareOf = (some: typeof top, theme = pattern) => mean(some.map(({ matches }) => +matches(theme)));
      const labels = (some: typeof top) => some.map(({ label }) => label).join("; ");
      if (show && seed === 0) console.log(`${name}: ${labels(liked)}\n  ${labels(top)}`);
      return {
        top,
        sameGroup: mean(top.map(({ group }) => +liked.some((place) => group && place.group === group))),
        onTheme: shareOf(top),
        lesserTheme: Math.min(shareOf(mixed), shareOf(mixed, other.pattern)),
        disliked: shareOf(answerFor([], pool.slice(0, 3), 100)),
      };
    }),
  );
  const percent = (key: "onTheme" | "sameGroup" | "lesserTheme" | "disliked") =>
    Math.round(1_000 * mean(answers.map((answer) => answer[key]))) / 10;
  const shown = answers.flatMap(({ top }) => top);
  return {
    onTheme: percent("onTheme"),
    /** The share that is at least related, by the engine's own groups of kinds. */
    sameGroup: percent("sameGroup"),
    /** With two likes from each of two themes: the share of the theme that gets fewer places. 50 is even. */
    lesserTheme: percent("lesserTheme"),
    /** With a theme's three best-known places rated 1: the share of the top hundred that is still of that theme. */
    disliked: percent("disliked"),
    errands: shown.filter(({ matches }) => matches(ERRAND)).length,
    visitors: distributionOf(shown.map(({ visitors }) => visitors))?.median,
  };
}
