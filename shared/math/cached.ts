/**
 * Computes a value once for each object, and keeps it until that object is garbage collected. Models are plain data,
 * so this is how they get derived tables.
 */
export function cachedPer<Owner extends object, Value>(
  compute: (owner: Owner) => Value,
): (owner: Owner) => Value {
  const values = new WeakMap<Owner, Value>();
  return (owner) => {
    let value = values.get(owner);
    if (value === undefined) {
      value = compute(owner);
      values.set(owner, value);
    }
    return value;
  };
}
