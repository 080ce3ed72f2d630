/** 52 bits of a hex digest, as a key of a `HashTable`. */
export function keyOf(hash: string): number {
  return parseInt(hash.slice(0, 13), 16) + 1;
}

/** Numbers by the hash of an id. Outside the heap, a million of them take 32 MB. */
export class HashTable {
  size = 0;
  /** Keys and values side by side. A key of 0 marks a free slot. */
  private slots = new Float64Array(2048);

  get(key: number): number | undefined {
    const at = this.find(key);
    return this.slots[at] === 0 ? undefined : this.slots[at + 1];
  }

  set(key: number, value: number): this {
    const at = this.find(key);
    if (this.slots[at] === 0) this.size++;
    this.slots[at] = key;
    this.slots[at + 1] = value;
    if (this.size * 3 > this.slots.length) this.grow();
    return this;
  }

  private find(key: number): number {
    const { slots } = this;
    let at = (key * 2) % slots.length;
    while (slots[at] !== 0 && slots[at] !== key) at = (at + 2) % slots.length;
    return at;
  }

  private grow(): void {
    const old = this.slots;
    [this.slots, this.size] = [new Float64Array(old.length * 2), 0];
    for (let at = 0; at < old.length; at += 2) if (old[at] !== 0) this.set(old[at] as number, old[at + 1] as number);
  }
}
