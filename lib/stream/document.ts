import { InputError, show } from '../errors.js';
import { MAX_DEPTH } from './json.js';

export const MAX_DOCUMENT_BYTES = 4 * 2 ** 20;

/** A JSON file as people type it: comments and trailing commas pass, and a key that is given twice does not. */
export async function parseDocument(bytes: Buffer): Promise<unknown> {
  const { parse, visit, printParseErrorCode } = await import('jsonc-parser');
  if (bytes.length > MAX_DOCUMENT_BYTES) {
    throw new InputError(`larger than ${MAX_DOCUMENT_BYTES / 2 ** 20} MB, which is the limit. Check the path`);
  }
  const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  if (text.trim() === '') throw new InputError('the file is empty. Write {} in it, or remove it');
  // The keys of each object or array that is open.
  const open: Set<string>[] = [];
  const begin = (_offset: number, _length: number, line: number): void => {
    if (open.push(new Set()) <= MAX_DEPTH) return;
    throw new InputError(`line ${line + 1}: nested more than ${MAX_DEPTH} levels deep, which is the limit. Flatten it`);
  };
  visit(
    text,
    {
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty(key, _offset, _length, line) {
        // The parser would take this key for the object's prototype, and drop it without a word.
        if (key === '__proto__') throw new InputError(`line ${line + 1}: ${show(key)} cannot be a key. Rename it`);
        if (open.at(-1)?.has(key)) throw new InputError(`line ${line + 1}: ${show(key)} is given twice. Keep one`);
        open.at(-1)?.add(key);
      },
      onError(code, offset, _length, line) {
        const near = offset < text.length ? show(text.slice(offset, offset + 30)) : 'the end of the file';
        throw new InputError(`line ${line + 1}: not JSON (${printParseErrorCode(code)}) at ${near}. Mend it there`);
      },
    },
    { allowTrailingComma: true },
  );
  return parse(text, [], { allowTrailingComma: true });
}
