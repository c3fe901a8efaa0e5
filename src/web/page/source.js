// The page's one way to ask.

import { recordedSource } from "./recorded-source.js";
import { serverSource } from "./server-source.js";
import { workerSource } from "./worker-source.js";

const sourceName = document.documentElement.dataset.source;
export const isRecorded = sourceName === "recorded";
export const source = isRecorded
  ? recordedSource()
  : sourceName === "server"
    ? serverSource()
    : workerSource();

/**
 * @template {keyof Answers} Job
 * @param {Job} job
 * @param {object} fields
 * @param {AbortSignal} [signal]
 * @param {(result: Answers[Job]) => void} [onReport]
 */
export async function ask(job, fields, signal, onReport) {
  /** @type {Answer} */
  let last = { done: false };
  const take = (/** @type {Answer} */ answer) => {
    last = answer;
    if (!answer.done) onReport?.(/** @type {Answers[Job]} */ (answer.result));
  };
  await source.send({ id: 1, do: job, ...fields }, take, signal);
  signal?.throwIfAborted();
  if (last.error !== undefined) throw new Error(last.error);
  return /** @type {Answers[Job]} */ (last.result);
}
