import { parse } from "yaml";
import { importKismaticPlan } from "../../../lib/readers";
import { planText } from "./plans";

const under = (section: string, keys: string) => keys.split(" ").map((key) => `${section}.${key}`);

/** The keys of `Plan` in Kismatic's pkg/install/plan_types.go, over all its releases. All roles share one kind of node. */
const SCHEMA = [
  ...under("cluster", "name version admin_password disable_package_installation allow_package_installation"),
  ...under("cluster", "disconnected_installation package_repository_urls disable_registry_seeding"),
  ...under("cluster.networking", "type pod_cidr_block service_cidr_block update_hosts_files policy_enabled"),
  ...under("cluster.networking", "http_proxy https_proxy no_proxy"),
  ...under("cluster.certificates", "expiry ca_expiry apiserver_cert_extra_sans"),
  ...under("cluster.ssh", "user ssh_key ssh_port"),
  ...under("cluster", "kube_apiserver kube_controller_manager kube_scheduler kube_proxy kubelet").map(
    (key) => `${key}.option_overrides`,
  ),
  ...under("cluster.cloud_provider", "provider config"),
  ...under("docker", "disable logs.driver logs.opts storage.driver storage.opts"),
  ...under("docker.storage.direct_lvm", "enabled block_device enable_deferred_deletion"),
  ...under("docker.storage.direct_lvm_block_device", "path thinpool_percent thinpool_metapercent"),
  ...under("docker.storage.direct_lvm_block_device", "thinpool_autoextend_threshold thinpool_autoextend_percent"),
  ...under("docker_registry", "server address port CA username password setup_internal"),
  ...under("additional_files[]", "hosts[] source destination skip_validation"),
  ...under("add_ons.cni", "disable provider options.portmap.disable options.weave.password"),
  ...under("add_ons.cni.options.calico", "mode log_level workload_mtu felix_input_mtu ip_autodetection_method"),
  ...under("add_ons.dns", "disable provider options.replicas"),
  ...under("add_ons.heapster", "disable options.heapster_replicas options.influxdb_pvc_name options.influxdb.pvc_name"),
  ...under("add_ons.heapster.options.heapster", "replicas service_type sink"),
  ...under("add_ons", "metrics_server.disable rescheduler.disable dashbard.disable"),
  ...under("add_ons.dashboard", "disable options.service_type options.node_port"),
  ...under("add_ons.package_manager", "disable provider options.helm.namespace"),
  "features.package_manager.enabled",
  ...under("master", "load_balancer load_balanced_fqdn load_balanced_short_name nodes[].internalip"),
  ...["etcd", "master", "worker", "ingress", "storage"].flatMap((role) =>
    under(role, "expected_count nodes[].host nodes[].ip"),
  ),
  ...under("worker.nodes[]", "labels taints[].key taints[].value taints[].effect kubelet.option_overrides"),
  ...under("nfs.nfs_volume[]", "nfs_host mount_path"),
];

/** Each value of a plan, with the map or list that holds it. */
function leavesOf(holder, path = "") {
  return Object.entries(holder).flatMap(([key, value]) => {
    const own = Array.isArray(holder) ? `${path}[${key}]` : `${path}${path && "."}${key}`;
    return typeof value === "object" ? leavesOf(value, own) : [{ path: own, holder, key }];
  });
}

const isWithin = (path, section) => `${path}.`.startsWith(`${section}.`) || path.startsWith(`${section}[`);
const PLANS = (["new", "old"] as const).map((age) => [age, parse(planText(age), { schema: "failsafe" })]);

const OTHER_CHOICES = {
  ...{ true: "false", false: "true", yes: "no", no: "yes", overlay: "routed", routed: "overlay" },
  ...{ calico: "weave", warning: "debug", NodePort: "LoadBalancer", NoSchedule: "NoExecute", "50m": "60m" },
};

/** Another valid value. */
const otherThan = (value: string) =>
  OTHER_CHOICES[value] ?? (/\d/.test(value) ? value.replace(/\d+/, (n) => String(Number(n) + 24)) : `${value}x`);

test("the two plans hold every key of the schema", () => {
  const paths = PLANS.flatMap(([, plan]) => leavesOf(plan)).map(({ path }) => path.replace(/\[\d+\]/g, "[]"));
  expect(SCHEMA.filter((key) => !paths.some((path) => isWithin(path, key)))).toEqual([]);
});

test.each(PLANS)("each key of the %s plan shapes the stack or has a note", (_, plan) => {
  const { source, notes } = importKismaticPlan(JSON.stringify(plan));
  expect(notes.filter(({ text }) => text.includes("no such key"))).toEqual([]);

  // A note on a whole role is about something else than its machines' keys.
  const noted = notes.map(({ key }) => key).filter((key) => key.includes("."));
  const dropped = leavesOf(plan).filter(({ path, holder, key }) => {
    if (noted.some((section) => isWithin(path, section) && section !== "add_ons.dashboard")) return false;
    // A machine with two roles must have the same address in both.
    const twins = key === "ip" ? leavesOf(plan).filter((leaf) => leaf.holder.ip === holder.ip) : [{ holder }];
    const holders = new Set(twins.map((leaf) => leaf.holder));
    const value = holder[key];
    for (const each of holders) each[key] = key === "expected_count" ? "0" : otherThan(value);
    const changed = outcomeOf(plan);
    for (const each of holders) each[key] = value;
    return changed === source;
  });
  expect(dropped.map(({ path }) => path)).toEqual([]);
});

/** Renaming one listing of a machine with two roles is refused, which shows just as well that the name is read. */
function outcomeOf(plan) {
  try {
    return importKismaticPlan(JSON.stringify(plan)).source;
  } catch (error) {
    if (!error.message.includes("Give a machine one name")) throw error;
    return error.message;
  }
}
