import { InvalidArgumentError, Option } from "commander";
import { ROUTING_URL, ROUTING_URL_FORM, valhallaRouter } from "../shared/service/valhalla.ts";

export interface RoutingOptions {
  routingUrl?: string;
}

export const routingOption = (): Option =>
  new Option("--routing-url <url>", "a Valhalla server, for plans' true travel times and paths").argParser(
    (text) => {
      if (!ROUTING_URL.test(text)) throw new InvalidArgumentError(`It must be ${ROUTING_URL_FORM}.`);
      return text;
    },
  );

export const routerOf = ({ routingUrl }: RoutingOptions) =>
  routingUrl ? valhallaRouter(routingUrl) : undefined;
