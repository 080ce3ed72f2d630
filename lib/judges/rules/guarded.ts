import { pattern } from './sentences.js';

/** As much of a regular expression as the rules use. */
export interface Search {
  exec(text: string): RegExpExecArray | null;
  test(text: string): boolean;
}

const search = (exec: Search['exec']): Search => ({ exec, test: (text) => exec(text) !== null });

/** V8 compiles a pattern for its interpreter, which is the slower job, and then again, unless it first meets this much text. */
const LONG_TEXT = 1000;

/** Has a large pattern compiled once only, for text that is stored as this is (in one byte a character, or two). */
export function compiled(large: RegExp, text: string = ''): RegExp {
  text.padEnd(LONG_TEXT, '\n').search(large);
  return large;
}

/**
 * A `pattern` that is neither compiled nor run until a text passes the guard, as a large one takes milliseconds to
 * compile. The guard, which also ignores case, has to pass every text that the pattern would match.
 */
export function when(guard: RegExp): (...written: Parameters<typeof pattern>) => Search {
  const cheap = new RegExp(guard.source, 'i');
  return (...written) => {
    let large: RegExp | undefined;
    return search((text) => (cheap.test(text) ? (large ??= compiled(pattern(...written), text)).exec(text) : null));
  };
}

/** Like "|": the earliest match, and of those the first alternative's. */
export function either(...alternatives: Search[]): Search {
  return search((text) => {
    let first: RegExpExecArray | null = null;
    for (const alternative of alternatives) {
      const found = alternative.exec(text);
      if (found && (!first || found.index < first.index)) first = found;
    }
    return first;
  });
}
