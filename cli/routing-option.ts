import { Option } from "commander";
import { ROUTING_URL, ROUTING_URL_FORM, valhallaRouter } from "../shared/service/valhalla.ts";
import { textMatching } from "./arguments.ts";

export interface RoutingOptions {
  routingUrl?: string;
}

export const routingOption = (): Option =>
  new Option("--routing-url <url>", "a Valhalla server, for plans' true travel times and paths").argParser(
    textMatching(ROUTING_URL, ROUTING_URL_FORM),
  );

export const routerOf = ({ routingUrl }: RoutingOptions) =>
  routingUrl ? valhallaRouter(routingUrl) : undefined;
