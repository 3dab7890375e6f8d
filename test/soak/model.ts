// The user's code, as data. Which step comes next depends on this alone, so a seed always gives the same steps.
import { configMap, deadWebhook, deployment, localVolume, namespace } from "../helpers/objects";

export const CLUSTER = "soak";
export const [OLD_VERSION, NEW_VERSION] = ["1.33.4", "1.34.3"];
export const FILES = "/srv/files";

export interface Model {
  version: string;
  masters: number;
  /** The numbers of the pool's machines. */
  web: number[];
  webPool: string;
  generations: Record<string, number>;
  /** The releases that hold the local volume's claim, and a chart. Each number is a rename. */
  files: number;
  chart?: number;
  replicas: number;
  extras: string[];
  secretVersion: number;
  label: number;
  isTainted: boolean;
  dnsReplicas: number;
  maxPods: number;
  eventHours: number;
  note: number;
  hasBackup: boolean;
  /** JavaScript for a mistake, in the cluster's props, the network's, or beside them. */
  mistake?: { cluster?: string; network?: string; flags?: object; objects?: object[] };
}

export function firstModel(seed: number): Model {
  return {
    version: seed % 3 === 0 ? OLD_VERSION : NEW_VERSION,
    masters: seed % 2 === 0 ? 3 : 1,
    web: [1],
    webPool: "web",
    generations: {},
    files: 0,
    chart: 0,
    replicas: 1,
    extras: ["one"],
    secretVersion: 0,
    label: 0,
    isTainted: false,
    dnsReplicas: 2,
    maxPods: 110,
    eventHours: 1,
    note: 0,
    hasBackup: false,
  };
}

/** It holds the local volume. */
export const KEEPER = "web-1";
export const STORES = ["store-1", "store-2"];
export const masters = ({ masters }: Model) => Array.from({ length: masters }, (_, index) => `master-${index + 1}`);
export const webs = ({ web }: Model) => web.map((number) => `web-${number}`);
export const nodes = (model: Model) => [...masters(model), ...webs(model), ...STORES];
export const fullName = (node: string) => `${CLUSTER}-${node}`;
export const WEBHOOK = deadWebhook("dead");

export function withRaised(model: Model, ...names: string[]): Model {
  const raised = names.map((name) => [name, (model.generations[name] ?? 0) + 1]);
  return { ...model, generations: { ...model.generations, ...Object.fromEntries(raised) } };
}

export function sourceOf(model: Model): string {
  const { mistake = {}, web } = model;
  const json = JSON.stringify;
  const generations = (names: string[]) =>
    Object.fromEntries(
      names.flatMap((name) => (model.generations[name] ? [[fullName(name), model.generations[name]]] : [])),
    );
  const skipped = Array.from({ length: Math.max(0, ...web) }, (_, index) => index + 1).filter(
    (number) => !web.includes(number),
  );
  const pool = {
    count: web.length,
    without: skipped.map((number) => fullName(`${model.webPool}-${number}`)),
    generations: model.webPool === "web" ? generations(webs(model)) : {},
    labels: { round: `r${model.label}` },
    taints: model.isTainted ? [{ key: "busy", effect: "PreferNoSchedule" }] : [],
    kubelet: { config: { maxPods: model.maxPods } },
  };
  const extras = [namespace("extras"), deployment("worker"), ...model.extras.map((name) => configMap(name))];
  const components = {
    apiServer: { flags: { "event-ttl": `${model.eventHours}h` } },
    scheduler: { flags: mistake.flags },
  };
  return `
    // Gluster looks up each peer's name, which takes 20 s where no name server answers.
    const network = new Network(stack, "network", { manageEtcHosts: true, dnsReplicas: ${model.dnsReplicas}, ${mistake.network ?? ""} });
    const cluster = new Cluster(stack, "${CLUSTER}", {
      network, kubernetesVersion: "${model.version}", components: ${json(components)}, upgrade: { maxParallel: 2 }, ${mistake.cluster ?? ""}
    });
    new Master(stack, "master", { cluster, ...${json({ count: model.masters, generations: generations(masters(model)) })} });
    new Minions(stack, "${model.webPool}", { cluster, ...${json(pool)} });
    new Minions(stack, "store", { cluster, count: 2, storage: true, generations: ${json(generations(STORES))} });
    new Volume(stack, "shared", { cluster, sizeGiB: 1, replicaCount: 2 });
    new NodeFile(stack, "note", { cluster, path: "/etc/note", content: "note ${model.note}" });
    const password = SecretReference.fromEnvironment("CANARY", { version: "${model.secretVersion}" });
    const secret = new Secret(stack, "canary", { cluster, data: { password } });
    new Manifest(stack, "files-${model.files}", { cluster, objects: ${json(localVolume("files", fullName(KEEPER), FILES))} });
    new Manifest(stack, "extras", { cluster, namespace: "extras", objects: ${json(model.extras.length > 0 ? extras : [])} });
    ${mistake.objects ? `new Manifest(stack, "mistake", { cluster, objects: ${json(mistake.objects)} });` : ""}
    ${
      model.chart === undefined
        ? ""
        : `new HelmChart(stack, "app-${model.chart}", {
            cluster, source: "chart", dependsOn: [secret], values: { replicas: "${model.replicas}", url: "db://" + password },
          });`
    }`;
}
