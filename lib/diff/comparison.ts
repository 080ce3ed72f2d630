import { digest } from '../digest.js';
import { InputError, show } from '../errors.js';
import { HashTable, keyOf } from '../hash-table.js';
import type { Result } from '../records/types.js';
import { Scratch } from '../stream/scratch.js';
import { changesBetween, type FieldChanges, type Fingerprint, fingerprintOf } from './fields.js';

export interface RecordChange {
  type: 'added' | 'removed' | 'changed';
  id: string;
  fields?: FieldChanges;
}

export interface Counts {
  a: number;
  b: number;
  same: number;
  changed: number;
  added: number;
  removed: number;
}

/** A result row has no id: it is named by what it measures. */
export function idOfResult({ metric, group, contrast }: Result): string {
  const levels = Object.entries(group).map(([key, level]) => `${key}=${level}`);
  return [
    metric,
    ...levels.sort(),
    ...(contrast ? [`(${contrast.scale} to ${contrast.key}=${contrast.reference})`] : []),
  ].join(' ');
}

function conflict(id: string): InputError {
  return new InputError(
    `the id ${show(id)} came before in this file, on a record that differs from this one. Keep one of them; if two judges made them, compare one judge at a time`,
  );
}

/** Matches the records of B with those of A by id, in any order. A's fingerprints wait on disk. */
export class Comparison {
  readonly counts: Counts = { a: 0, b: 0, same: 0, changed: 0, added: 0, removed: 0 };
  private readonly scratch = new Scratch();
  /** Where each of A's fingerprints starts, and where the last ends. */
  private readonly starts = [0];
  private readonly rowsOfA = new HashTable();
  private readonly hashesOfB = new HashTable();

  addA(id: string, record: object): void {
    const [key, print] = [keyOf(digest(id)), fingerprintOf(record)];
    const earlier = this.rowsOfA.get(key);
    if (earlier !== undefined) {
      if (changesBetween(this.entry(earlier)[1], print)) throw conflict(id);
      return;
    }
    const { position, length } = this.scratch.write(JSON.stringify([id, print]));
    this.starts.push(position + length);
    this.rowsOfA.set(key, this.counts.a++);
  }

  /** How the record differs from A's, if it does. All of A must have been added. */
  addB(id: string, record: object): RecordChange | undefined {
    const [key, print] = [keyOf(digest(id)), fingerprintOf(record)];
    const text = JSON.stringify([id, print]);
    const [hash, earlier] = [keyOf(digest(text)), this.hashesOfB.get(key)];
    if (earlier === hash) return undefined;
    if (earlier !== undefined) throw conflict(id);
    this.hashesOfB.set(key, hash);
    this.counts.b++;
    const row = this.rowsOfA.get(key);
    if (row === undefined) return this.counted({ type: 'added', id });
    const before = this.text(row);
    const fields = before === text ? undefined : changesBetween(JSON.parse(before)[1], print);
    if (fields) return this.counted({ type: 'changed', id, fields });
    this.counts.same++;
    return undefined;
  }

  /** The records of A that B lacks, once all of B has been added. */
  *removed(): Generator<RecordChange> {
    const { counts } = this;
    for (let row = 0; counts.same + counts.changed + counts.removed < counts.a; row++) {
      const [id] = this.entry(row);
      if (this.hashesOfB.get(keyOf(digest(id))) === undefined) yield this.counted({ type: 'removed', id });
    }
  }

  close(): void {
    this.scratch.close();
  }

  private counted(change: RecordChange): RecordChange {
    this.counts[change.type]++;
    return change;
  }

  private text(row: number): string {
    const position = this.starts[row] as number;
    return this.scratch.read({ position, length: (this.starts[row + 1] as number) - position });
  }

  private entry(row: number): [id: string, print: Fingerprint] {
    return JSON.parse(this.text(row));
  }
}
