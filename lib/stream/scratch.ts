import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Extent {
  position: number;
  length: number;
}

/** Text that waits on disk, in a temporary file with no name, which the system frees however the process ends. */
export class Scratch {
  private fd?: number;
  private size = 0;

  write(text: string): Extent {
    if (this.fd === undefined) {
      const path = join(tmpdir(), `unsaid-${randomUUID()}`);
      this.fd = openSync(path, 'wx+', 0o600);
      unlinkSync(path);
    }
    const bytes = Buffer.from(text);
    writeFileSync(this.fd, bytes);
    this.size += bytes.length;
    return { position: this.size - bytes.length, length: bytes.length };
  }

  read(extent: Extent): string {
    return this.bytes(extent).toString();
  }

  bytes({ position, length }: Extent): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    readSync(this.fd as number, bytes, 0, length, position);
    return bytes;
  }

  close(): void {
    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
    this.size = 0;
  }
}
