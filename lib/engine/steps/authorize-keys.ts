import { KubeupError } from "../../support/errors";
import { describeKeys, type KeyChanges, keyChanges, othersLines } from "../keys/changes";
import { addKeysTo, lockoutWithout, removeKeysFrom } from "../keys/edit";
import type { ProbedNode } from "../probe/survey";
import type { Session } from "../session";
import type { Step, Task, Work } from "../step";
import type { Shell } from "../transport/shell";

interface KeyWork extends Work {
  readonly machine: ProbedNode;
  readonly keys: readonly string[];
}

/** A step on the bastions and the nodes. */
function keyStep(
  step: Pick<Step, "name" | "title" | "after">,
  change: keyof KeyChanges,
  run: (work: KeyWork, shell: Shell, session: Session) => Promise<void>,
): Step {
  return {
    ...step,
    plan: ({ spec, nodes, bastions = [] }) =>
      [...bastions, ...nodes].flatMap((machine): Task[] => {
        const keys = keyChanges(spec, machine.facts)[change];
        if (keys.length === 0) return [];
        // See `probeBastions`.
        const first = bastions.includes(machine) ? undefined : bastions[0];
        const yieldsTo = first && { step: step.name, node: first.name };
        const work: KeyWork = { reason: describeKeys(keys), yieldsTo, machine, keys };
        return [{ step: step.name, node: machine.name, work }];
      }),
    run: (work: KeyWork, { session }) => run(work, session.shell(work.machine, step.name), session),
  };
}

export const addKeys = keyStep({ name: "add-keys", title: "Add SSH keys" }, "added", ({ keys }, shell, { spec }) =>
  addKeysTo(shell, keys, spec.provider.machines !== "existing"),
);

export const verifyKeys = keyStep(
  { name: "verify-keys", title: "Log in without the SSH keys that are to go", after: [addKeys] },
  "removed",
  async ({ keys }, shell, session) => {
    const failure = await lockoutWithout(session, shell, keys);
    if (failure === undefined) return;
    throw new KubeupError(
      "refused",
      `removing ${describeKeys(keys)} would lock you out, so no key was removed. Put it back in ssh.authorizedKeys, ` +
        `or deploy with a key that stays, as identityFile or in your agent.\n${failure}`,
    );
  },
);

export const removeKeys = keyStep(
  { name: "remove-keys", title: "Remove SSH keys", after: [verifyKeys] },
  "removed",
  async ({ keys, machine }, shell, session) => {
    await removeKeysFrom(shell, keys);
    const kept = keys.filter((key) => othersLines(machine.facts).some((line) => line.includes(key)));
    if (kept.length === 0) return;
    session.notice(
      `Warning: ${machine.name} still admits ${describeKeys(kept)}, by a line in authorized_keys that someone else wrote.`,
    );
  },
);
