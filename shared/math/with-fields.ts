/**
 * `{ ...base, ...fields }`, for objects that every request makes. On Node 20 a spread that gains a field gets a new hidden
 * class each time, and then every read of that object misses V8's caches.
 */
export const withFields = <Base extends object, Fields extends object>(
  base: Base,
  fields: Fields,
): Omit<Base, keyof Fields> & Fields => Object.assign({}, base, fields);
