import { messageOf } from "../../support/errors";
import { waitUntilSettled } from "../../support/wait";
import type { NodeObject } from "../cluster/objects";
import { isPresent, type PlannedNode, type Situation } from "../cluster/situation";
import { clusterStep } from "../cluster/step";
import { installKubeProxy } from "../network/install-kube-proxy";
import { joinMasters, joinMinions } from "./join";
import { withNodeSettings } from "./node-settings";
import { registerAgain } from "./register-again";

const SECONDS = 300;

const present = (situation: Situation): PlannedNode[] =>
  situation.nodes.filter(({ name }) => isPresent(situation, name));

/** Through the API, since a kubelet may not give itself a role label. */
export const labelNodes = clusterStep({
  name: "label-nodes",
  title: "Set labels and taints",
  after: [installKubeProxy, joinMasters, joinMinions, registerAgain],
  needsApi: true,
  plan(situation) {
    const { cluster } = situation;
    const due = present(situation).filter((node) => {
      const object = cluster?.nodes.get(node.name);
      return node.isNew || !object || withNodeSettings(object, node);
    });
    return due.length === 0 ? undefined : { reason: due.map((node) => node.name).join(", ") };
  },
  run(_work, { session, kubectl, situation }) {
    // A Node that changes between reading and writing makes the write fail, and is read again.
    return waitUntilSettled(SECONDS, async () => {
      const objects = new Map(
        (await kubectl.list<NodeObject>("nodes")).map((object) => [object.metadata.name, object]),
      );
      const absent = present(situation)
        .filter((node) => !objects.has(node.name))
        .map((node) => `${node.name} has not registered`);
      const changed = present(situation).flatMap((node) => {
        const object = objects.get(node.name);
        return (object && withNodeSettings(object, node)) ?? [];
      });
      const failures = await session.inParallel(changed, (object) =>
        kubectl.replace("nodes", object).then(() => [], messageOf),
      );
      return [...absent, ...failures.flat()];
    });
  },
  effect(_work, { situation, next: { objects } }) {
    for (const node of present(situation)) {
      const object = objects.get(node.name);
      if (object) objects.set(node.name, withNodeSettings(object, node) ?? object);
    }
  },
});
