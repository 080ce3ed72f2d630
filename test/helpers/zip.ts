import { crc32, deflateRawSync } from 'node:zlib';

export interface Member {
  name: string;
  content: string | Buffer;
  /** Stored, deflate or Zstandard. */
  method?: number;
  /** What the directory claims, where that is to be untrue. */
  size?: number;
  packed?: Buffer;
}

/** A Zstandard frame of one uncompressed block, whose window is 2 ** `windowLog` bytes. */
export function zstdFrame(content: Buffer, windowLog = 17) {
  const block = Buffer.alloc(3);
  block.writeUIntLE(content.length * 8 + 1, 0, 3);
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) * 8]), block, content]);
}

function pack(content: Buffer, method: number) {
  if (method !== 93) return method === 8 ? deflateRawSync(content) : content;
  const half = content.length >> 1;
  return Buffer.concat([zstdFrame(content.subarray(0, half)), zstdFrame(content.subarray(half))]);
}

function numbers(...fields: [bytes: number, value: number][]) {
  return Buffer.concat(
    fields.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );
}

export function zip(members: Member[]) {
  const [body, directory]: Buffer[][] = [[], []];
  let offset = 0;
  for (const { name, content, method = 8, size, packed } of members) {
    const [bytes, title] = [Buffer.from(content), Buffer.from(name)];
    const data = packed ?? pack(bytes, method);
    // prettier-ignore
    const common = numbers(
      [2, 20], [2, 0x800], [2, method], [4, 0], [4, crc32(bytes)], [4, data.length], [4, size ?? bytes.length],
      [2, title.length], [2, 0],
    );
    body.push(numbers([4, 0x04034b50]), common, title, data);
    directory.push(numbers([4, 0x02014b50], [2, 20]), common, numbers([6, 0], [4, 0], [4, offset]), title);
    offset += 30 + title.length + data.length;
  }
  const [listing, n] = [Buffer.concat(directory), members.length];
  const end = numbers([4, 0x06054b50], [4, 0], [2, n], [2, n], [4, listing.length], [4, offset], [2, 0]);
  return Buffer.concat([...body, listing, end]);
}
