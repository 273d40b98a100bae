import { KINDS } from "../shared/domain/kinds.ts";
import { SIMILARITY_NAMES } from "../shared/engine/methods/lists/measures.ts";
import {
  NEIGHBOUR_DEFAULTS,
  PREFERENCE_SOURCES,
  STRATEGY_NAMES,
} from "../shared/engine/methods/neighbours/options.ts";
import { STRATEGIES } from "../shared/engine/methods/neighbours/strategies.ts";
import { TABLES } from "../shared/intake/changes.ts";
import { DATE_ORDERS } from "../shared/intake/options.ts";

/** The build writes these into the page as `CHOICES`, so its menus follow the engine and it holds no engine code. */
export const ENGINE_CHOICES = {
  similarities: SIMILARITY_NAMES,
  strategies: STRATEGY_NAMES,
  levels: Object.fromEntries(STRATEGY_NAMES.map((name) => [name, STRATEGIES[name].levels])),
  preferences: PREFERENCE_SOURCES,
  neighbourDefaults: NEIGHBOUR_DEFAULTS,
  tables: TABLES,
  dateOrders: DATE_ORDERS,
  kinds: Object.fromEntries(
    Object.entries(KINDS).map(([kind, { plural, group }]) => [kind, { plural, group }]),
  ),
};

declare global {
  const CHOICES: typeof ENGINE_CHOICES;
}
