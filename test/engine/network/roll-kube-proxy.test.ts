import type { TaskContext } from "../../../lib/engine/cluster/step";
import { rollKubeProxy } from "../../../lib/engine/network/roll-kube-proxy";
import { assess, convergedSurvey, specOf } from "../surveys";

const spec = specOf(1, 1);
const situation = assess(spec, convergedSurvey(spec));
const PREVIOUS = "cdktf-kubeup/previous";

const daemonSet = (flag, annotations = {}) => ({
  kind: "DaemonSet",
  metadata: { name: "kube-proxy", annotations },
  spec: { template: { metadata: {}, spec: { containers: [{ command: [flag], volumeMounts: [] }], volumes: [] } } },
});

/** Rolls a flag that makes kube-proxy crash onto `live`, and returns what was left and recorded. */
async function rejected(live) {
  const records: string[] = [];
  const crashed = { ready: false, restartCount: 1, lastState: { terminated: { message: "Usage\n\nError: no\n" } } };
  const pod = { kind: "Pod", metadata: {}, spec: { nodeName: "web" }, status: { containerStatuses: [crashed] } };
  const kubectl = {
    list: async () => [live, ...(JSON.stringify(live.spec).includes("--bad") ? [pod] : [])],
    send: async (_verb, [object]) => (live = object),
    apply: async () => undefined,
    put: async (_resource, { data }) => records.push(data["kube-proxy"]),
  };
  const objects = { daemonSet: daemonSet("--config=a"), others: [{ data: { "config.conf": "mode: nftables" } }] };
  const shell = { run: async () => "" };
  const context = { kubectl, shell, situation } as unknown as TaskContext;
  await expect(rollKubeProxy(objects, { flags: { bad: 1 } }, context)).rejects.toThrow(
    "web: kube-proxy did not start. It said:\nError: no\nkube-proxy was rolled back",
  );
  return { live, records };
}

test("a rejected flag is taken back, and the record is withdrawn for as long as it is out", async () => {
  expect(await rejected(daemonSet("--good"))).toEqual({
    live: daemonSet("--good"),
    records: ["", situation.cluster!.record["kube-proxy"]],
  });
});

test("after an interruption it goes back to what last worked, not to what it found", async () => {
  const interrupted = daemonSet("--bad", { [PREVIOUS]: JSON.stringify(daemonSet("--good").spec) });
  expect((await rejected(interrupted)).live).toEqual(daemonSet("--good"));
});
