import pLimit from "p-limit";

const AT_ONCE = 4;

/** Nothing starts after a failure, and nothing is still running when it is thrown. */
export async function fewAtOnce<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const limit = pLimit(AT_ONCE);
  const failures: unknown[] = [];
  const results: Result[] = [];
  const attempt = async (item: Item, index: number): Promise<void> => {
    try {
      if (failures.length === 0) results[index] = await work(item);
    } catch (error) {
      failures.push(error);
    }
  };
  await Promise.all(items.map((item, index) => limit(attempt, item, index)));
  if (failures.length > 0) throw failures[0];
  return results;
}
