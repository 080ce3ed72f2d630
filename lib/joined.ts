const NOTHING = {};

/**
 * `{ ...first, ...second }`, for what is done for every record. In Node 20, an object that starts with a spread and then
 * gains a field gets a hidden class of its own: it takes ten times as long to make, and slows all that reads it.
 */
export function joined<A extends object, B extends object>(first: A, second: B): Omit<A, keyof B> & B {
  return { ...NOTHING, ...first, ...second };
}
