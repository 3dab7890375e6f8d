import fc from "fast-check";
import { schedule } from "../../../lib/engine/core/schedule";
import type { Task } from "../../../lib/engine/core/task";
import { STEPS } from "../../../lib/engine/plan";

const drawnTask = fc.record({
  step: fc.constantFrom(...STEPS.map(({ name }) => name)),
  node: fc.constantFrom("a", "b", "c", "d", undefined),
  work: fc.record({ reason: fc.constant(""), inTurn: fc.boolean() }),
});
const drawnTasks = fc.array(drawnTask, { minLength: 1, maxLength: 25, size: "max" });
const position = (task: Task) => STEPS.findIndex(({ name }) => name === task.step);

function waitsFor(later: string, earlier: string): boolean {
  const { after = [] } = STEPS.find(({ name }) => name === later)!;
  return after.some(({ name }) => name === earlier || waitsFor(name, earlier));
}

/** Runs the tasks with the ends in an order of the scheduler's choosing. */
async function timeline(tasks: Task[], parallelism: number, order: fc.Scheduler, failing?: Task) {
  const started: Task[] = [];
  const ended: Task[] = [];
  const endedBefore = new Map<Task, Task[]>();
  let mostAtOnce = 0;
  const failures = await order.waitFor(
    schedule(tasks, { steps: STEPS, parallelism }, async (task) => {
      endedBefore.set(task, [...ended]);
      mostAtOnce = Math.max(mostAtOnce, started.push(task) - ended.length);
      await order.schedule(Promise.resolve());
      ended.push(task);
      if (task === failing) throw new Error("broken");
    }),
  );
  return { started, ended, endedBefore, mostAtOnce, failures };
}

test("every task runs once, within the bound, after all that it must wait for", () =>
  fc.assert(
    fc.asyncProperty(drawnTasks, fc.integer({ min: 1, max: 4 }), fc.scheduler(), async (drawn, bound, order) => {
      const tasks = [...drawn].sort((a, b) => position(a) - position(b));
      const { started, endedBefore, mostAtOnce } = await timeline(tasks, bound, order);
      expect([started.length, new Set(started).size]).toEqual([tasks.length, tasks.length]);
      expect(mostAtOnce).toBeLessThanOrEqual(bound);
      const overtaken = tasks.flatMap((task, index) =>
        tasks
          .slice(0, index)
          .filter(
            ({ step, node, work }) =>
              node === task.node ||
              waitsFor(task.step, step) ||
              (step === task.step && work.inTurn && task.work.inTurn),
          )
          .filter((earlier) => !endedBefore.get(task)!.includes(earlier)),
      );
      expect(overtaken).toEqual([]);
    }),
  ));

test("after a failure no task starts, and those under way finish", () =>
  fc.assert(
    fc.asyncProperty(drawnTasks, fc.nat(), fc.scheduler(), async (tasks, pick, order) => {
      const failing = tasks[pick % tasks.length]!;
      const { started, ended, endedBefore, failures } = await timeline(tasks, 3, order, failing);
      expect(failures).toEqual([{ task: failing, error: new Error("broken") }]);
      expect(started.filter((task) => endedBefore.get(task)!.includes(failing))).toEqual([]);
      expect(ended).toHaveLength(started.length);
    }),
  ));

const claims = ["a", "b", "c"].map((node) => ({ step: "claim", node, work: { reason: "" } }));

test("different nodes are worked on at once", async () => {
  expect((await timeline(claims, 16, fc.schedulerFor([1, 2, 3]))).mostAtOnce).toBe(3);
});

test("no task starts once the lock is lost", async () => {
  const lock = new AbortController();
  const perform = jest.fn(async () => lock.abort());
  await schedule(claims, { steps: STEPS, parallelism: 1, signal: lock.signal }, perform);
  expect(perform).toHaveBeenCalledTimes(1);
});

test("a task that yields waits for a later step of another node, if there is one", async () => {
  const task = (step, node, yieldsTo?) => ({ step, node, work: { reason: "", yieldsTo } });
  const tasks = [
    task("install-programs", "a", { step: "load-images", node: "b" }),
    task("install-programs", "c", { step: "load-images", node: "absent" }),
    task("configure", "b"),
    task("load-images", "b"),
  ];
  const order = [];
  await schedule(tasks, { steps: STEPS, parallelism: 4 }, async ({ node }) => {
    await new Promise(setImmediate);
    order.push(node);
  });
  expect(order.slice(2)).toEqual(["b", "a"]);
});

test("a task that stands aside holds up only the steps that name it, and an early one waits for no step", async () => {
  const [slow, next, last] = [
    { name: "slow", title: "" },
    { name: "next", title: "" },
    { name: "last", title: "" },
  ];
  const tasks = [
    { step: "slow", work: { reason: "aside", isAside: true } },
    { step: "next", work: { reason: "behind it" } },
    { step: "last", node: "a", work: { reason: "waiting" } },
    { step: "last", node: "b", work: { reason: "early", isEarly: true } },
  ];
  const ended = [];
  await schedule(tasks, { steps: [slow, next, { ...last, after: [slow] }], parallelism: 4 }, async ({ work }) => {
    if (work.isAside) await new Promise((resolve) => setImmediate(resolve));
    ended.push(work.reason);
  });
  expect(ended.slice(2)).toEqual(["aside", "waiting"]);
});

test.each([
  ["smoke", ["await-services", "install-dns", "await-nodes", "validate-control-plane", "restart-readers"]],
  ["apply-workloads", ["await-services", "install-dns", "await-nodes"]],
  ["validate-control-plane", ["upgrade-minions", "join-masters", "upgrade-etcd", "join-etcd"]],
])("%s waits for %j", (step, earlier) => expect(earlier.filter((name) => !waitsFor(step, name))).toEqual([]));
