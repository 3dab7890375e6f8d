import type { Survey } from "../../lib/engine/cluster/survey";
import { UNITS } from "../../lib/engine/cluster/units";
import { planTasks, STEPS } from "../../lib/engine/plan";
import type { Spec } from "../../lib/spec/schema";
import { specWith } from "../helpers/specs";
import {
  assess,
  blankSurvey,
  convergedSurvey,
  specOf,
  surveyFor,
  withCluster,
  withFacts,
  withMachineReplaced,
} from "./surveys";

const CHECKS = ["await-nodes", "validate-control-plane", "start-smoke", "smoke"];
const WEB = "prod-web-1";
const spec = specOf(3, 2);
const converged = convergedSurvey(spec);

const plan = (survey: Survey, wanted: Spec = spec) => planTasks(assess(wanted, survey));
const steps = (survey: Survey, wanted?: Spec) => [...new Set(plan(survey, wanted).map((task) => task.step))];
const changes = (survey: Survey, wanted?: Spec) =>
  plan(survey, wanted)
    .filter(({ step }) => !CHECKS.includes(step))
    .map(({ step, node, work }) => `${step} ${node ?? "cluster"}: ${work.reason}`);

test("a step waits only for steps that are listed before it", () => {
  const namesOf = (some) => some.map(({ name }) => name);
  for (const [index, step] of STEPS.entries())
    expect(namesOf(STEPS.slice(0, index))).toEqual(expect.arrayContaining(namesOf(step.after)));
});

describe("blank machines", () => {
  test("go through every step of a first deploy", () => {
    expect(steps(blankSurvey(spec))).toEqual([
      "claim",
      "install-packages",
      "install-programs",
      "configure",
      "found",
      "exempt-system",
      "install-kube-proxy",
      "guard-policies",
      "join-masters",
      "join-minions",
      "label-nodes",
      "await-services",
      "await-nodes",
      "install-dns",
      "validate-control-plane",
      "start-smoke",
      "smoke",
    ]);
  });

  test("have one founder, and only the further masters join in turn", () => {
    const tasks = plan(blankSurvey(spec)).filter(({ step }) => /^(found|join)/.test(step));
    expect(tasks.map(({ step, node, work }) => [step, node, work.inTurn ?? false])).toEqual([
      ["found", "prod-master-1", false],
      ["join-masters", "prod-master-2", true],
      ["join-masters", "prod-master-3", true],
      ["join-minions", "prod-web-1", false],
      ["join-minions", "prod-web-2", false],
    ]);
  });

  test("are cleared first if a founding was cut short", () => {
    const survey = withFacts(blankSurvey(spec), "prod-master-1", { paths: ["/etc/kubernetes/pki/ca.crt"] });
    expect(changes(survey)).toContain("found prod-master-1: an earlier try did not finish");
  });

  test("get their distribution's package names", () => {
    const survey = withFacts(blankSurvey(spec), WEB, { os: "rocky", commands: ["curl", "gzip", "openssl", "tar"] });
    expect(changes(survey)).toContain(`install-packages ${WEB}: haproxy, iptables-nft, nftables`);
  });
});

describe("a deployed cluster", () => {
  test("plans nothing", () => expect(plan(converged)).toEqual([]));

  test("is checked again until the smoke test has passed", () => {
    expect(steps(withCluster(converged, { record: { ...converged.cluster!.record, smoke: "" } }))).toEqual(CHECKS);
  });

  test("takes one more minion, and the other nodes only reload their routes", () => {
    const grown = specOf(3, 3);
    const tasks = plan(surveyFor(grown, converged), grown);
    const elsewhere = tasks.filter(({ node }) => node !== undefined && node !== "prod-web-3");
    expect(elsewhere.map(({ work }) => work.reason)).toEqual(
      Array(5).fill(`write /etc/kubeup/pod-routes; reload or restart ${UNITS.podNetwork}`),
    );
    expect(tasks.filter(({ step }) => step.startsWith("join")).map(({ node }) => node)).toEqual(["prod-web-3"]);
  });

  test("takes a new label and taint without restarting anything", () => {
    const edited = specOf(3, 2);
    Object.assign(edited.pools.web!, { labels: { tier: "web" }, taints: [{ key: "gpu", effect: "NoSchedule" }] });
    expect(changes(surveyFor(edited, converged), edited)).toEqual([
      "configure prod-web-1: write /etc/kubeup/kubelet.conf.d/20-register.conf",
      "configure prod-web-2: write /etc/kubeup/kubelet.conf.d/20-register.conf",
      "label-nodes cluster: prod-web-1, prod-web-2",
    ]);
  });
});

describe("drift is repaired where it is, and checked", () => {
  const { files, programs } = converged.nodes.find(({ name }) => name === WEB)!.facts;
  const config = "/etc/containerd/config.toml";
  const rewritten = `configure ${WEB}: write ${config}; reload or restart containerd.service`;
  const allButKubelet = Object.values(UNITS).filter((unit) => unit !== UNITS.kubelet);

  test.each([
    ["an edited file", { files: { ...files, [config]: { sha256: "0", mode: "644" } } }, rewritten],
    ["a file's mode", { files: { ...files, [config]: { ...files[config]!, mode: "666" } } }, rewritten],
    [
      "a file no longer wanted",
      { files: { ...files, "/etc/old": files[config]! } },
      `configure ${WEB}: delete /etc/old`,
    ],
    ["a stopped unit", { activeUnits: allButKubelet }, `configure ${WEB}: enable and start kubelet.service`],
    ["a disabled unit", { enabledUnits: allButKubelet }, `configure ${WEB}: enable and start kubelet.service`],
    [
      "a restart that a killed run owes",
      { pendingUnits: [UNITS.kubelet] },
      `configure ${WEB}: reload or restart kubelet.service`,
    ],
    ["a lost route", { podRouteCount: 3 }, `configure ${WEB}: reload or restart ${UNITS.podNetwork}`],
    ["a deleted program", { programs: { ...programs, kubelet: undefined } }, `install-programs ${WEB}: kubelet 1.34.3`],
  ])("%s", (_kind, facts, repair) => {
    const survey = withFacts(converged, WEB, facts);
    expect(changes(survey)).toEqual([repair]);
    expect(steps(survey).slice(1)).toEqual(CHECKS);
  });

  test("an edited manifest, one master at a time", () => {
    const survey = withFacts(converged, "prod-master-2", {
      alteredControlPlane: ["/etc/kubernetes/manifests/etcd.yaml"],
    });
    expect(plan(survey)[0]).toMatchObject({
      step: "restore-control-plane",
      node: "prod-master-2",
      work: { inTurn: true, restarts: ["etcd"] },
    });
  });

  test("deleted add-ons", () => {
    expect(changes(withCluster(converged, { workloads: [] }))).toEqual([
      "install-kube-proxy cluster: it is not there",
      "guard-policies cluster: the API server refuses one, since nothing enforces it",
      "install-dns cluster: install CoreDNS",
    ]);
  });

  test("a deleted Node, without joining again", () => {
    const nodes = new Map([...converged.cluster!.nodes].filter(([name]) => name !== WEB));
    expect(changes(withCluster(converged, { nodes }))).toEqual([
      `register-again ${WEB}: its Node was deleted`,
      `label-nodes cluster: ${WEB}`,
    ]);
  });
});

describe("a replaced machine", () => {
  test("joins once its old Node is deleted", () => {
    expect(changes(withMachineReplaced(converged, WEB))).toContain(`join-minions ${WEB}: first delete its old Node`);
  });

  test("that was the first master joins the others, and founds nothing", () => {
    const survey = withCluster(withMachineReplaced(converged, "prod-master-1"), { master: "prod-master-2" });
    expect(changes(survey)).toContain(
      "join-masters prod-master-1: first remove its old etcd member, delete its old Node",
    );
    expect(steps(survey)).not.toContain("found");
  });

  test("two of five masters join one at a time, once etcd lists neither", () => {
    const [five, lost] = [specOf(5, 1), ["prod-master-4", "prod-master-5"]];
    const survey = lost.reduce((found, name) => withMachineReplaced(found, name), convergedSurvey(five));
    const joins = planTasks(assess(five, survey)).filter(({ step }) => step === "join-masters");
    expect(joins.map(({ node }) => node)).toEqual(lost);
    expect(joins[0].work).toMatchObject({ inTurn: true, staleMembers: lost.map((name) => ({ name })) });
    expect([joins[0].work.atOnce, joins[0].work.isEarly]).toEqual([undefined, undefined]);
  });
});

describe("while the API is down", () => {
  const down = { ...converged, cluster: undefined };

  test("the machines are repaired and the rest waits", () => {
    expect(steps(withFacts(down, "prod-master-1", { activeUnits: [] }))).toEqual(["configure", "await-api"]);
  });

  test("a blank first master neither founds nor joins", () => {
    expect(steps(withMachineReplaced(down, "prod-master-1"))).toEqual([
      "claim",
      "install-packages",
      "install-programs",
      "configure",
      "await-api",
    ]);
  });
});

describe("the user's own", () => {
  test("pod network means no wait for Ready nodes and no routes, and converges", () => {
    const own = specWith({ "network.podNetwork": "none" });
    expect(steps(blankSurvey(own), own)).not.toContain("await-nodes");
    expect(changes(blankSurvey(own), own).join()).not.toContain(UNITS.podNetwork);
    expect(plan(convergedSurvey(own), own)).toEqual([]);
  });

  test("DNS means no CoreDNS, even where the user's has that name", () => {
    const own = specWith({ "network.dns": "none" });
    expect(steps(blankSurvey(own), own)).not.toContain("install-dns");
    expect(plan(convergedSurvey(own), own)).toEqual([]);
  });

  test("DNS replaces the CoreDNS that the engine installed", () => {
    expect(changes(convergedSurvey(specWith({})), specWith({ "network.dns": "none" }))).toEqual([
      "install-dns cluster: remove CoreDNS",
    ]);
  });
});
