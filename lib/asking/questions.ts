// Under a cap, the unit of work is a question with all its cells and models.
import { StoppedError } from '../errors.js';
import type { Ask } from '../models/model.js';
import type { Request } from '../models/request.js';
import { Budget } from '../money/budget.js';
import { count, dollars } from '../text.js';
import { attempt, type Job, jobsIn, type OfQuestion, type Work } from './job.js';
import { rehearsing } from './rehearsal.js';
import type { Session } from './session.js';
import type { Spool } from './spool.js';

/** Ends a stream that is cut short by --max-cost. What came before it is whole questions. */
export class CapReached extends StoppedError {}

/** The jobs of each run of records that share a question. */
export async function* questionsIn<In extends OfQuestion, Out>(
  spool: Spool<In>,
  work: Work<In, Out>,
): AsyncGenerator<Job<Out>[]> {
  const jobs: Job<Out>[] = [];
  let current: string | undefined;
  for await (const [, batch] of spool.read()) {
    for (const [job, { question }] of jobsIn(batch, work)) {
      if (question.id !== current && jobs.length > 0) yield jobs.splice(0);
      current = question.id;
      jobs.push(job);
    }
  }
  if (jobs.length > 0) yield jobs;
}

/** Counts what the journal holds for these questions before any more is spent, and refuses a model of unknown price. */
export async function countSpent<Out>(
  questions: AsyncIterable<Job<Out>[]>,
  { context, client }: Session,
): Promise<void> {
  const survey = rehearsing(context.service(Budget), client);
  for await (const jobs of questions) for (const job of jobs) await job.run(survey);
}

/** The calls that a question still needs, each with the most that it can cost. */
export async function missingIn<Out>(
  jobs: Job<Out>[],
  { context, client }: Session,
): Promise<[Request, worst: number][]> {
  const budget = context.service(Budget);
  const missing: [Request, number][] = [];
  const note = async (request: Request): Promise<void> => void missing.push([request, await budget.worst(request)]);
  for (const job of jobs) await job.run(rehearsing({ stored() {}, missing: note }, client));
  return missing;
}

/** Writes, from the journal, each question that it holds whole. `needed` is what the first that did not fit lacked. */
export async function* wholeQuestions<Out>(
  questions: AsyncIterable<Job<Out>[]>,
  recall: Ask,
  { context, settings }: Session,
  needed?: number,
): AsyncGenerator<Out[]> {
  let [whole, all] = [0, 0];
  for await (const jobs of questions) {
    const outputs = await Promise.all(jobs.map((job) => attempt(job, recall)));
    all++;
    if (outputs.includes(undefined)) continue;
    whole++;
    yield outputs as Out[];
  }
  if (whole === all) return;
  const next =
    needed === undefined ? '' : ` The next needs room for ${dollars(needed)}, as a reply may run to its token limit.`;
  throw new CapReached(
    `--max-cost ${dollars(settings.maxCost ?? 0)} allows ${whole} of ${count(all, 'question')}, and ` +
      `${dollars(context.service(Budget).spent)} is spent.${next} Raise --max-cost for the rest`,
  );
}
