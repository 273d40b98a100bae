import { InvokeCommand, LambdaClient } from "@aws-sdk/client-lambda";
import { StoreUnavailableError } from "../ports/problem.ts";

const TIMEOUTS_MS = { connectionTimeout: 2_000, requestTimeout: 5_000, throwOnRequestTimeout: true };

/** Gives a `wakeJob` that hands an event to Lambda's own queue, which outlasts throttling and bills nothing idle. */
export function lambdaWaker(functionName: string): () => Promise<void> {
  let client: LambdaClient | undefined;
  return async () => {
    // Few instances ever wake the job, so a cold start doesn't pay for the client.
    client ??= new LambdaClient({ requestHandler: TIMEOUTS_MS });
    try {
      await client.send(
        new InvokeCommand({ FunctionName: functionName, InvocationType: "Event", Payload: "{}" }),
      );
    } catch (cause) {
      throw new StoreUnavailableError("The rebuild function could not be started.", { cause });
    }
  };
}
