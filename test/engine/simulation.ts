// A cluster that exists only as what a probe would find, and what each step does to that.
import { clientUrl, peerUrl } from "../../lib/engine/cluster/etcd";
import { withNodeSettings } from "../../lib/engine/cluster/node-settings";
import { specDigest } from "../../lib/engine/cluster/record";
import { KUBEADM_CONFIG } from "../../lib/engine/config/kubeadm";
import { fingerprint } from "../../lib/engine/config/managed-file";
import { ETCD_CONFIG, SIGNS } from "../../lib/engine/layout";
import type { Survey } from "../../lib/engine/probe/survey";
import { hasExternalEtcd } from "../../lib/spec/outline";
import { convergedSurvey, nodeObject, surveyFor, withCluster, withFacts } from "./surveys";

/** Every other fact of a node that has joined is taken from the engine's own model. */
const SIMULATED = [
  "claim",
  "membership",
  "programs",
  "files",
  "paths",
  "isEtcdHealthy",
  "etcdServers",
  "podRouteCount",
];

const serversOf = (spec, nodes) => (hasExternalEtcd(spec) ? nodes.filter((node) => node.holdsEtcd).map(clientUrl) : []);

export class Simulation {
  survey: Survey;
  private model?: Survey;

  constructor(spec) {
    this.survey = convergedSurvey(spec);
    const { nodes } = this.survey;
    for (const { name } of nodes.filter((node) => node.isMaster))
      this.set(name, { etcdServers: serversOf(spec, nodes) });
  }

  get cluster() {
    return this.survey.cluster;
  }

  factsOf(name) {
    return this.survey.nodes.find((node) => node.name === name).facts;
  }

  set(name, facts) {
    this.survey = withFacts(this.survey, name, facts);
  }

  /** As the probe finds it: the first master that works answers, and `last` only if no other does. */
  probe(spec, last?) {
    const survey = surveyFor(spec, this.survey);
    const masters = survey.nodes.filter((node) => node.isMaster && node.facts.membership).map((node) => node.name);
    return (this.survey = withCluster(survey, { master: masters.find((name) => name !== last) ?? last }));
  }

  /** What Terraform's destroy steps do. */
  remove(name) {
    const etcdMembers = this.cluster.etcdMembers.filter((member) => member.name !== name);
    const nodes = new Map([...this.cluster.nodes].filter(([key]) => key !== name));
    this.survey = withCluster(this.survey, { etcdMembers, nodes });
    this.survey = { ...this.survey, nodes: this.survey.nodes.filter((node) => node.name !== name) };
  }

  perform({ step, node: name, work }, situation) {
    const { spec, membership, nodes } = situation;
    const node = nodes.find((other) => other.name === name);
    const record = (key, digest) => this.update({ record: { ...this.cluster.record, [key]: digest } });
    if (work.programs) this.install(name, work.programs);
    if (work.configuration) this.configure(name, work.configuration, situation);
    if (work.trial) this.configure(name, work.trial, situation);

    if (step === "claim") this.set(name, { claim: work.mark });
    if (step === "configure") this.configure(name, work, situation);
    if (step === "join-etcd") this.addMember(node);
    if (/^(revive|align|upgrade)-etcd$/.test(step)) this.set(name, { alteredEtcd: [], isEtcdHealthy: true });
    if (step === "upgrade-control-plane" || (step === "upgrade-etcd" && !node.isMaster)) this.set(name, { membership });
    if (step === "restore-control-plane") {
      this.set(name, { alteredControlPlane: [], etcdServers: serversOf(spec, nodes) });
    }
    if (step === "join-masters" || step === "join-minions") this.join(node, situation);
    if (step === "label-nodes") {
      const labelled = (node) =>
        withNodeSettings(this.cluster.nodes.get(node.name), node) ?? this.cluster.nodes.get(node.name);
      this.update({ nodes: new Map(nodes.map((node) => [node.name, labelled(node)])) });
    }
    if (step === "install-kube-proxy") record("kube-proxy", work.digest);
    if (step === "install-dns") record("dns", work.digest);
    if (step === "smoke") record("smoke", specDigest(spec));
  }

  private update(change) {
    this.survey = withCluster(this.survey, change);
  }

  private install(name, programs) {
    const versions = Object.fromEntries(programs.map(({ name, version }) => [name, version]));
    this.set(name, ({ facts }) => ({ programs: { ...facts.programs, ...versions } }));
  }

  private configure(name, { changed, obsolete }, { peers }) {
    const facts = this.factsOf(name);
    const files = { ...facts.files, ...Object.fromEntries(changed.map((file) => [file.path, fingerprint(file)])) };
    for (const path of obsolete) delete files[path];
    const written = (config, isRead) => (isRead && changed.some(({ path }) => path === config) ? [config] : []);
    this.set(name, {
      files,
      podRouteCount: peers.length - 1,
      alteredControlPlane: [...facts.alteredControlPlane, ...written(KUBEADM_CONFIG, facts.membership)],
      alteredEtcd: [...facts.alteredEtcd, ...written(ETCD_CONFIG, facts.paths.includes(SIGNS.etcdData))],
    });
  }

  private addMember(node) {
    const others = this.cluster.etcdMembers.filter(({ name }) => name !== node.name);
    this.update({ etcdMembers: [...others, { ID: node.id, name: node.name, peerURLs: [peerUrl(node)] }] });
    this.set(node.name, ({ facts }) => ({ paths: [...facts.paths, SIGNS.etcdData], isEtcdHealthy: true }));
  }

  private join(node, { spec, membership, nodes }) {
    const modelled = (this.model ??= convergedSurvey(spec)).nodes.find(({ name }) => name === node.name).facts;
    this.set(node.name, Object.fromEntries(Object.entries(modelled).filter(([fact]) => !SIMULATED.includes(fact))));
    this.set(node.name, { membership, etcdServers: node.isMaster ? serversOf(spec, nodes) : [] });
    if (node.isMaster && !hasExternalEtcd(spec)) this.addMember(node);
    this.update({ nodes: new Map([...this.cluster.nodes, [node.name, nodeObject(node.name)]]) });
  }
}
