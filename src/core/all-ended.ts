/** Like `Promise.all`, but a failure is thrown only once the other work has ended too. */
export async function allEnded<Result>(work: readonly Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
