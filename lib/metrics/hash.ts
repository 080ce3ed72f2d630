/**
 * A 53-bit hash of a short string, which a double holds exactly. `seed` may be another such hash. It is not `digest`
 * because two calls of that for each record would take as long as parsing the record.
 */
export function hash53(text: string, seed: number = 0): number {
  let [low, high] = [seed ^ 0x243f6a88, (seed / 2 ** 32) ^ 0x13198a2e];
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    low = Math.imul(low ^ unit, 0x9e3779b1);
    high = Math.imul(high ^ unit, 0x85ebca77);
    low ^= low >>> 15;
    high = (high ^ (high >>> 13)) + low;
  }
  low = Math.imul(low ^ (high >>> 16), 0xc2b2ae3d);
  high = Math.imul(high ^ (low >>> 15), 0x27d4eb2f);
  return (high >>> 11) * 2 ** 32 + ((low ^ (low >>> 16)) >>> 0);
}
