import { Kubectl } from "../../../lib/engine/cluster/kubectl";
import { awaitUpgradedKubelet } from "../../../lib/engine/control-plane/await-kubelet";
import { nodesOf } from "../../../lib/spec/nodes";
import { specOf } from "../surveys";

const [master] = nodesOf(specOf(1, 0));
const conditions = (isReady) => [{ type: "Ready", status: isReady ? "True" : "False" }];
const node = {
  kind: "NodeList",
  items: [{ metadata: {}, status: { conditions: conditions(true), nodeInfo: { kubeletVersion: "v1.34.3" } } }],
};
const pods = (isEtcdReady) => ({
  items: ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"].map((name) => ({
    metadata: { name: `${name}-${master.name}` },
    status: { conditions: conditions(name !== "etcd" || isEtcdReady) },
  })),
});

/** Gives these answers in turn, and throws those that are errors. */
function answering(answers) {
  const run = async () => {
    const answer = answers.shift();
    if (answer instanceof Error) throw answer;
    return JSON.stringify(answer);
  };
  return new Kubectl({ run });
}

it("waits for a master's static pods though its Node is Ready, and through the API's absence", async () => {
  const answers = [node, pods(false), new Error("connection reset by peer"), node, pods(true)];
  await awaitUpgradedKubelet(answering(answers), master, "1.34.3", { wasReady: true });
  expect(answers).toEqual([]);
});

it("does not wait for the kubelet's probes of static pods that it knows to be new", async () => {
  const answers = [node];
  await awaitUpgradedKubelet(answering(answers), master, "1.34.3", { wasReady: true, arePodsNew: true });
  expect(answers).toEqual([]);
});

it("asks again when an API server that is still starting forbids the administrator, and for no other error", async () => {
  const starting = new Error('nodes is forbidden: User "kubernetes-admin" cannot list resource "nodes"');
  expect(await answering([starting, node]).list("nodes")).toHaveLength(1);
  await expect(answering([new Error("NotFound"), node]).list("nodes")).rejects.toThrow("NotFound");
});
