// Talking to the server. A channel has one job at a time, so that a late reply can never replace a newer one.

/**
 * @typedef {{puzzle: string} & Record<string, any>} Instance
 * @typedef {{task: string | Record<string, string>, instance: Instance, file?: string, settings?: string[],
 *   answer?: string, work?: object, seed?: number}} Request
 * @typedef {{fields: any, text: string, picture?: string, objective?: number, score?: string}} Solution
 * @typedef {{message: string, help?: string, place?: {source: string, start: number, end: number}}} Cause
 * @typedef {{status: string, text: string, cause?: Cause} & Record<string, any>} Report The summary of `--json`.
 * @typedef {{instance: Instance, command: string}} Echo
 * @typedef {{report: Report, solutions: Solution[], echo?: Echo}} Reply
 * @typedef {{solution?: (solution: Solution) => void, progress?: (progress: {done: number, steps: number}) => void,
 *   echo?: (echo: Echo) => void}} Listeners
 */

const POST = { method: "POST", headers: { "Content-Type": "application/json" } };
/** An optimisation may send thousands of improvements, and only its last ones matter. */
const SOLUTIONS_KEPT = 2;

/** Aborted when the view is left. */
let view = new AbortController();

/** Gives up every job of the view that is being left. The server then ends them. */
export function dropAll() {
  view.abort();
  view = new AbortController();
}

export class Channel {
  #view = view.signal;
  #job = new AbortController();
  #ticket = "";
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #turns = 0;

  /**
   * Gives up the job under way and starts this one.
   * @param {Request} request
   * @param {Listeners} [listeners]
   * @returns {Promise<Reply | null>} Null if it was given up in turn.
   */
  async run(request, listeners = {}) {
    this.drop();
    this.#ticket = crypto.randomUUID();
    const signal = AbortSignal.any([this.#view, this.#job.signal]);
    /** @type {Reply} */
    const reply = { report: failure("the server stopped answering: is `gordian serve` still running?"), solutions: [] };
    try {
      const response = await fetch(`job?${this.#ticket}`, { ...POST, body: JSON.stringify(request), signal });
      if (!response.ok) reply.report = failure(await response.text());
      for await (const { report, echo, solution, progress } of response.ok ? lines(response) : []) {
        if (signal.aborted) break;
        if (report) reply.report = report;
        if (echo) reply.echo = echo;
        if (echo) listeners.echo?.(echo);
        if (solution) reply.solutions = [...reply.solutions, solution].slice(-SOLUTIONS_KEPT);
        if (solution) listeners.solution?.(solution);
        if (progress) listeners.progress?.(progress);
      }
    } catch (error) {
      if (!(error instanceof TypeError || error instanceof DOMException)) throw error;
    }
    return signal.aborted ? null : reply;
  }

  /**
   * For short jobs that follow the pointer: lets the one under way finish, and skips all but the newest that wait.
   * @param {Request} request
   * @returns {Promise<Reply | null>}
   */
  follow(request) {
    const turn = ++this.#turns;
    const reply = this.#queue.then(() => (turn === this.#turns ? this.run(request) : null));
    this.#queue = reply;
    return reply;
  }

  /** Gives up the job under way. */
  drop() {
    this.#job.abort();
    this.#job = new AbortController();
  }

  /** Gives up the job under way, and those that wait to follow it. */
  clear() {
    this.#turns++;
    this.drop();
  }

  /** Asks the job under way to report what it has. */
  stop() {
    fetch(`stop?${this.#ticket}`, { ...POST, body: "{}" }).catch(() => {});
  }
}

/**
 * @param {string} message
 * @returns {Report}
 */
function failure(message) {
  return { status: "failed", text: message, cause: { message } };
}

/** @param {Response} response */
async function* lines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    const whole = part.value.split("\n");
    whole[0] = rest + whole[0];
    rest = whole.pop() ?? "";
    yield* whole.filter(Boolean).map((line) => JSON.parse(line));
  }
}
