import { type MessagePort, parentPort } from "node:worker_threads";
import { TASKS } from "../shared/engine/build/tasks.ts";
import { collectGarbageIfLarge } from "../shared/jobs/shared-memory.ts";
import type { WorkOrder } from "../shared/jobs/workers.ts";

/** A worker thread's whole life: run each block that arrives, and post its output. An error ends the thread. */
function serveOrders(port: MessagePort): void {
  let current: WorkOrder["call"];
  port.on("message", (order: WorkOrder | null) => {
    current = order ? (order.call ?? current) : undefined;
    if (!order) return collectGarbageIfLarge();
    const task = TASKS.find(({ name }) => name === current?.task);
    if (!task) throw new Error(`No task is called ${current?.task}.`);
    port.postMessage(task.run(current?.input as never, ...order.block));
  });
}

if (parentPort) serveOrders(parentPort);
