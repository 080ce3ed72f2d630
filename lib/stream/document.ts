import { InputError, show } from '../errors.js';
import { checkShape, MAX_LINE_BYTES } from './json.js';

/** A whole JSON file as people type it: comments and trailing commas pass, and a key that is given twice does not. */
export async function parseDocument(bytes: Buffer): Promise<unknown> {
  const { parse, visit, printParseErrorCode } = await import('jsonc-parser');
  if (bytes.length > MAX_LINE_BYTES) {
    throw new InputError(
      `larger than ${MAX_LINE_BYTES / 2 ** 20} MB, which is the limit for one JSON value. Write one record a line`,
    );
  }
  checkShape(bytes);
  const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  const keys: Set<string>[] = [];
  visit(
    text,
    {
      onObjectBegin: () => void keys.push(new Set()),
      onObjectEnd: () => void keys.pop(),
      onObjectProperty(key, _offset, _length, line) {
        if (keys.at(-1)?.has(key)) throw new InputError(`line ${line + 1}: ${show(key)} is given twice. Keep one`);
        keys.at(-1)?.add(key);
      },
      onError(code, offset, _length, line) {
        const near = show(text.slice(offset, offset + 30));
        throw new InputError(`line ${line + 1}: not JSON (${printParseErrorCode(code)}) at ${near}. Mend it there`);
      },
    },
    { allowTrailingComma: true },
  );
  return structuredClone(parse(text, [], { allowTrailingComma: true }));
}
