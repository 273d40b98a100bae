/**
 * One caller's scratch memory. A result that lives in a workspace is valid until that workspace is used again. So
 * reuse one workspace in a loop, and use two to hold two results at once.
 */
export type Workspace = Map<object, WeakMap<object, unknown>>;

export const createWorkspace = (): Workspace => new Map();

/** Declares a piece of scratch memory. Each workspace makes its own on first use, for each owner, such as a model. */
export function scratchPer<Owner extends object, Scratch>(
  create: (owner: Owner) => Scratch,
): (workspace: Workspace, owner: Owner) => Scratch {
  return (workspace, owner) => {
    let byOwner = workspace.get(create);
    if (!byOwner) {
      byOwner = new WeakMap();
      workspace.set(create, byOwner);
    }
    if (!byOwner.has(owner)) byOwner.set(owner, create(owner));
    return byOwner.get(owner) as Scratch;
  };
}
