import yargs from 'yargs';
import { InputError } from '../errors.js';
import { version } from '../package.js';
import type { Command, Invocation } from './command.js';
import { declareFlags, readFlags } from './flags.js';

export interface Entry {
  /** The positional arguments, for the help. A command without any takes none. */
  takes?: string;
  describe: string;
  load(): Promise<{ command: Command }>;
}

export interface Request extends Omit<Invocation, 'stdout'> {
  command: Command;
  config?: string;
  skipInvalid: boolean;
}

/** Reads the command line, loading only the command that it names. Help, the version and completions come as text. */
export async function parse(args: string[], commands: Record<string, Entry>): Promise<Request | string> {
  let command: Command | undefined;
  let output = '';
  const parser = yargs()
    .scriptName('unsaid')
    .usage('$0 <command> [options]\n\nPlant a hint in a question, and measure what the reasoning leaves unsaid.')
    .detectLocale(false)
    .parserConfiguration({ 'parse-positional-numbers': false, 'camel-case-expansion': false, 'dot-notation': false })
    .option('config', { describe: 'Config file (default pipeline.config.json)', type: 'string', requiresArg: true })
    .option('skip-invalid', { describe: 'Go on past bad lines, and keep them in .unsaid/invalid/', type: 'boolean' })
    .version(version)
    .alias('help', 'h')
    .completion('completion', 'Print a script for shell completion')
    .demandCommand(1, 'name a command')
    .strict()
    .wrap(110)
    .fail((message, error) => {
      if (!message) throw error;
      const help = command ? `unsaid ${args.find((arg) => Object.hasOwn(commands, arg))} --help` : 'unsaid --help';
      throw new InputError(`${message.replace(/\s*\n\s*/g, ' ')}. See \`${help}\``);
    });
  for (const [name, { takes, describe, load }] of Object.entries(commands)) {
    parser.command(name, describe, async (sub) => {
      ({ command } = await load());
      sub.usage(`$0 ${name} [options] ${takes ?? ''}\n\n${describe}`).options(declareFlags(command));
      for (const example of command.examples ?? []) sub.example(`$0 ${example}`, '');
      return takes ? sub.strict(false).strictOptions() : sub;
    });
  }
  const parsed = await parser.parseAsync(args, {}, (_error, _parsed, text) => void (output = text));
  if (output || !command) return output;
  return {
    command,
    ...readFlags(command, parsed),
    files: parsed._.slice(1).map(String),
    config: [parsed.config].flat().at(-1),
    skipInvalid: parsed['skip-invalid'] === true,
  };
}
