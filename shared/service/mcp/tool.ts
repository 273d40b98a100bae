/** What a tool is, and how it calls the route table. */
import type * as z from "zod";
import type { Model } from "../../engine/model/model.ts";
import type { ServingContext } from "../../engine/pipeline/query.ts";
import { authorise } from "../auth.ts";
import type { Caller } from "../caller.ts";
import { validate } from "../http/validation.ts";
import { type AnyRoute, ROUTES } from "../routes/index.ts";
import type { Route } from "../routes/route.ts";
import type { Services } from "../services.ts";

/** One call of a tool. */
export interface ToolCall {
  caller: Caller;
  services: Services;
  model: Model;
  context: ServingContext & { now: number };
  /** Sentences for the assistant, which are added to the result. */
  notes: string[];
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  /** Assistants obey descriptions, so nothing from a city's data may be in one. */
  description: string;
  input: Input;
  /** Good arguments, which are shown with an error. */
  example: z.input<Input>;
  /** Gets the arguments as they were sent, once they have passed `input`, since routes do their own parsing. */
  run(args: z.input<Input>, call: ToolCall): Promise<object>;
}

export const tool = <Input extends z.ZodObject>(definition: Tool<Input>): Tool<Input> => definition;

/** The only routes that a tool can reach. None of them writes. */
type ReadingRoute =
  | "searchPlaces"
  | "getPlace"
  | "similarPlaces"
  | "listKinds"
  | "listInterests"
  | "recommend"
  | "planItinerary"
  | "planTrip";

export type AnswerOf<Name extends ReadingRoute> = Awaited<
  ReturnType<Extract<AnyRoute, { name: Name }>["handle"]>
>;

/** Runs a route as an HTTP request would: with the caller's rights, and the route's own checks and limits. */
export async function callRoute<Name extends ReadingRoute>(
  name: Name,
  sent: { params?: { id: string }; query?: object; body?: object },
  { caller, services }: ToolCall,
): Promise<AnswerOf<Name>> {
  const route = ROUTES.find((each) => each.name === name) as Route;
  authorise(caller, route, undefined);
  const [params, query, body] = (["params", "query", "body"] as const).map((part) => {
    const schema = route[part];
    // A field that is present but undefined would count as given, and so win over a wish.
    return schema && validate(schema, JSON.parse(JSON.stringify(sent[part] ?? {})));
  });
  return (await route.handle({ params, query, body, caller }, services)) as AnswerOf<Name>;
}
