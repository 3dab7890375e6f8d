import { GoogleProvider } from "@cdktf/provider-google/lib/provider";
import { TerraformOutput } from "cdktf";
import type { GceOptions } from "cdktf-kubeup";
import { GceResources } from "../../../lib/gce";
import { changedSettings, machineSettings } from "../../../lib/spec/edits";
import { ADMIN_CIDRS, GCE, ZONES } from "../../helpers/gce";
import { addCluster, type Definition, newStack, problemsOf, specOf, stackWith, synth } from "../../helpers/stacks";

function onGce(gce: Partial<GceOptions> = {}, rest: Definition = {}): Definition {
  return {
    ...rest,
    provider: { name: "gce", gce: { ...GCE, ...gce } },
    network: { adminCidrs: ADMIN_CIDRS, ...rest.network },
  };
}

const resourcesOf = (...args: Parameters<typeof onGce>) => synth(stackWith(onGce(...args))).resource;
const poolIn = (resources, pool: string) => resources.google_compute_instance[`kubeup_prod_pool_${pool}`];
const VPC = { network: "shared", subnetwork: "europe" };

/** Each firewall rule as `name: source > target protocol ports`. */
function firewall(...args: Parameters<typeof onGce>) {
  const roles = (tags?: string[]) => tags?.map((tag) => tag.split("-")[1]);
  return Object.values<any>(resourcesOf(...args).google_compute_firewall) // eslint-disable-line @typescript-eslint/no-explicit-any
    .map(({ source_ranges, source_tags, target_tags, allow }) => {
      const what = allow ? `${allow[0].protocol} ${allow[0].ports ?? ""}`.trim() : "denied";
      return `${source_ranges ?? roles(source_tags)} > ${roles(target_tags)} ${what}`;
    });
}

const sshRules = (...args: Parameters<typeof onGce>) => firewall(...args).filter((rule) => rule.endsWith(" 22"));

describe("the firewall", () => {
  test("lets in only the administrators and the load balancer's probes", () => {
    expect(firewall().filter((rule) => /^\d/.test(rule))).toEqual([
      "203.0.113.0/24 > master tcp 6443",
      "203.0.113.0/24 > node tcp 22",
      "35.191.0.0/16,209.85.152.0/22,209.85.204.0/22 > master tcp 6443",
    ]);
  });

  test("keeps etcd among the masters", () => {
    expect(firewall().filter((rule) => rule.includes("2379"))).toEqual(["master > master tcp 2379-2380"]);
  });

  test("opens the chosen pod network's port and no other's", () => {
    const rules = firewall({}, { network: { podNetwork: "calico" } });
    expect(rules).toContain("node > node udp 4789");
    expect(rules).not.toContain("node > node udp 8472");
  });

  test("takes separate ranges for SSH and the API", () => {
    const rules = firewall({}, { network: { sshCidrs: ["198.51.100.0/24"] } });
    expect(rules).toEqual(
      expect.arrayContaining(["198.51.100.0/24 > node tcp 22", "203.0.113.0/24 > master tcp 6443"]),
    );
  });

  test("has no rule for an empty list, which GCE would read as the whole internet", () => {
    expect(resourcesOf({}, { network: { apiCidrs: [] } }).google_compute_firewall).not.toHaveProperty(
      "kubeup_prod_admin-api",
    );
  });

  test("lets SSH reach private nodes only from the bastion", () => {
    expect(sshRules({ privateNodes: true })).toEqual(["203.0.113.0/24 > bastion tcp 22", "bastion > node tcp 22"]);
  });

  test("with IAP needs no open SSH port", () => {
    expect(sshRules({ iap: true }, { network: { sshCidrs: [] } })).toEqual(["35.235.240.0/20 > node tcp 22"]);
  });

  test("overrules a default network's open SSH, but not a rule of ordinary priority", () => {
    const closed = resourcesOf({ vpc: VPC }).google_compute_firewall.kubeup_prod_closed;
    expect(closed).toMatchObject({ deny: [{ protocol: "all" }], source_ranges: ["0.0.0.0/0"], priority: 65000 });
  });

  test("lets pods' own addresses through only without an overlay", () => {
    const bare = { network: { podNetwork: "none" as const } };
    expect(firewall({}, bare)).toContain("10.244.0.0/16 > node all");
    expect(poolIn(resourcesOf({}, bare), "master").can_ip_forward).toBe(true);
    expect(poolIn(resourcesOf(), "master").can_ip_forward).toBe(false);
  });
});

describe("the network", () => {
  test("gives private nodes NAT, a bastion without an account, and no public address", () => {
    const resources = resourcesOf({ privateNodes: true });
    expect(resources.google_compute_router_nat).toHaveProperty("kubeup_prod_nat");
    expect(resources.google_compute_instance.kubeup_prod_bastion).not.toHaveProperty("service_account");
    expect(poolIn(resources, "master").network_interface[0]).not.toHaveProperty("access_config");
  });

  test("with IAP has no bastion, and tunnels to each machine in its own zone", () => {
    const stack = stackWith(onGce({ privateNodes: true, iap: true }));
    const { ssh, zone } = specOf(stack).machines["prod-master-1"];
    expect(ssh).toEqual({
      host: "prod-master-1",
      user: "kubeup",
      proxyCommand: `gcloud compute start-iap-tunnel %h %p --listen-on-stdin --project=acme-prod --zone=${zone} --verbosity=warning`,
    });
    expect(Object.keys(synth(stack).resource.google_compute_instance)).toEqual(["kubeup_prod_pool_master"]);
  });

  test("in a shared VPC makes no network, and puts the firewall in the host project", () => {
    const resources = resourcesOf({ vpc: { ...VPC, project: "acme-host" }, privateNodes: true });
    expect(Object.keys(resources).filter((type) => /_(network|subnetwork|router|nat)$/.test(type))).toEqual([]);
    expect(resources.google_compute_firewall.kubeup_prod_etcd.project).toBe("acme-host");
    expect(poolIn(resources, "master")).toMatchObject({
      project: "acme-prod",
      network_interface: [{ subnetwork: "projects/acme-host/regions/europe-west1/subnetworks/europe" }],
    });
  });

  test("can keep the API's address inside the VPC", () => {
    const resources = resourcesOf({ internalApi: true });
    expect(resources.google_compute_address.kubeup_prod_api.address_type).toBe("INTERNAL");
    expect(resources.google_compute_forwarding_rule.kubeup_prod_api.load_balancing_scheme).toBe("INTERNAL");
  });

  test.each([
    [{}, 1410],
    [{ vpc: { ...VPC, mtu: 8896 } }, 8846],
  ])("with %j leaves pods an MTU of %i under an overlay", (gce, mtu) => {
    const { releases } = specOf(stackWith(onGce(gce, { network: { podNetwork: "calico" } })));
    expect(JSON.stringify(releases)).toMatch(new RegExp(`mtu\\W+${mtu}\\b`));
  });
});

describe("the machines", () => {
  test("are shielded, restart after a host failure, and take no key from the project", () => {
    expect(poolIn(resourcesOf(), "master")).toMatchObject({
      shielded_instance_config: { enable_secure_boot: true, enable_vtpm: true, enable_integrity_monitoring: true },
      scheduling: { automatic_restart: true, on_host_maintenance: "MIGRATE" },
      metadata: { "block-project-ssh-keys": "true" },
    });
  });

  test("keep the volumes that the disk driver attached", () => {
    expect(poolIn(resourcesOf(), "master").lifecycle.ignore_changes).toContain("attached_disk");
  });

  test.each([
    [{}, "e2-standard-2 ubuntu-2404-lts-amd64 pd-balanced MIGRATE"],
    [{ cpus: 3, memoryMiB: 20000 }, "e2-highmem-4 ubuntu-2404-lts-amd64 pd-balanced MIGRATE"],
    [{ gce: { architecture: "arm64" as const } }, "t2a-standard-2 ubuntu-2404-lts-arm64 pd-balanced MIGRATE"],
    [{ gce: { machineType: "c4a-standard-4" } }, "c4a-standard-4 ubuntu-2404-lts-arm64 hyperdisk-balanced MIGRATE"],
    [{ gce: { machineType: "g2-standard-4", diskType: "pd-ssd", image: "a/b" } }, "g2-standard-4 b pd-ssd TERMINATE"],
  ])("of a pool with %j are %s", (web, expected) => {
    const { machine_type, boot_disk, scheduling } = poolIn(resourcesOf({}, { minions: { web } }), "web");
    const { image, type } = boot_disk.initialize_params;
    expect(`${machine_type} ${image.split("/").at(-1)} ${type} ${scheduling.on_host_maintenance}`).toBe(expected);
  });

  test("take a pool's own zones, disk and key, and add its labels and tags to the provider's", () => {
    const kmsKeyId = "projects/p/locations/l/keyRings/r/cryptoKeys/k";
    const gce = { zones: [ZONES[2]], kmsKeyId, labels: { tier: "web" }, networkTags: ["http"] };
    const { resource, locals } = synth(
      stackWith(onGce({ labels: { team: "a" }, networkTags: ["all"] }, { minions: { web: { diskSizeGiB: 80, gce } } })),
    );
    expect(locals.kubeup_prod_pool_web["prod-web-1"].zone).toBe(ZONES[2]);
    expect(poolIn(resource, "web")).toMatchObject({
      boot_disk: { kms_key_self_link: kmsKeyId, initialize_params: { size: 80 } },
      labels: { team: "a", tier: "web" },
      tags: [expect.stringMatching(/^prod-node-/), "all", "http"],
    });
  });
});

describe("the identities", () => {
  test("give the minions no role, and the masters the right to act as these two accounts alone", () => {
    const resources = resourcesOf({}, { minions: { web: {} } });
    const grants = [resources.google_project_iam_member, resources.google_service_account_iam_member];
    const member = "${google_service_account.kubeup_prod_master.member}";
    expect(grants.flatMap(Object.values)).toMatchObject([
      { member, role: "${google_project_iam_custom_role.kubeup_prod_master.name}" },
      { member, service_account_id: "${google_service_account.kubeup_prod_master.name}" },
      { member, service_account_id: "${google_service_account.kubeup_prod_minion.name}" },
    ]);
    expect(poolIn(resources, "web").service_account.email).toBe("${google_service_account.kubeup_prod_minion.email}");
  });

  test("let a master attach disks, but not make, change or take over a machine", () => {
    const { permissions } = resourcesOf().google_project_iam_custom_role.kubeup_prod_master;
    expect(permissions.filter((name) => /^compute\.(instances|projects)\.|^(?!compute)|Iam/.test(name))).toEqual([
      "compute.instances.attachDisk",
      "compute.instances.detachDisk",
      "compute.instances.get",
      "compute.instances.list",
      "compute.instances.use",
      "compute.projects.get",
    ]);
  });

  test("reach the disk driver and the cloud controller, which run on the host network", () => {
    const { releases } = specOf(stackWith(onGce()));
    const workloads = Object.values(releases)
      .flatMap(({ manifest }) => manifest?.objects ?? [])
      .filter((object) => object.spec?.template);
    expect(workloads.map(({ spec }) => spec.template.spec.hostNetwork)).toEqual([true, true, true]);
  });
});

test.each(["a", "x".repeat(54), `${"x".repeat(20)}-${"y".repeat(33)}`])(
  "every name in cluster %s fits and is unique",
  (name) => {
    const resources = resourcesOf({ privateNodes: true, zones: ["northamerica-northeast1-a"] }, { cluster: { name } });
    const resolved = (text: string) => text.replace(/\$\{substr\(.*?\)\}/, "0123abcd");
    const namesOf = (type: string, field: string) =>
      Object.values(resources[type]).map((resource) => resolved(resource[field]));
    for (const type of Object.keys(resources).filter((type) => /^google_compute_(?!network_endpoint$)/.test(type))) {
      const names = namesOf(type, "name").filter((each) => each !== "${each.key}");
      expect(names.filter((each) => !/^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$/.test(each))).toEqual([]);
      expect(new Set(names).size).toBe(names.length);
    }
    const accounts = namesOf("google_service_account", "account_id");
    expect(new Set(accounts.filter((id) => /^[a-z][-a-z0-9]{4,28}[a-z0-9]$/.test(id))).size).toBe(2);
    expect(namesOf("google_project_iam_custom_role", "role_id")[0]).toMatch(/^\w{3,64}$/);
  },
);

test.each<[Partial<GceOptions>, string[]]>([
  [{ project: "other" }, ["gce.project"]],
  [{ zones: ["us-east1-b"] }, ["gce.region"]],
  [{ privateNodes: true, internalApi: true }, ["gce.internalApi", "gce.privateNodes"]],
  [{ zones: [ZONES[1]], iap: true }, []],
])("on a deployed cluster, the gate answers %j by refusing %j", (edit, refused) => {
  const [deployed, wanted] = [{}, edit].map((gce) => machineSettings(specOf(stackWith(onGce(gce)))));
  expect(changedSettings(deployed, wanted).map((problem) => problem.split(" ")[0])).toEqual(refused);
});

describe("the escape hatches", () => {
  test("reach the network, the firewall, the accounts and the instances", () => {
    const stack = newStack();
    const { network, firewall, identities, pools } = GceResources.of(addCluster(stack, onGce()));
    pools.master.instances.addOverride("min_cpu_platform", "AMD Milan");
    firewall.rules.etcd.putLogConfig({ metadata: "EXCLUDE_ALL_METADATA" });
    new TerraformOutput(stack, "found", { value: [network.networkId, identities.accounts.minion.email] });
    const { resource, output } = synth(stack);
    expect(poolIn(resource, "master").min_cpu_platform).toBe("AMD Milan");
    expect(resource.google_compute_firewall.kubeup_prod_etcd.log_config).toEqual({ metadata: "EXCLUDE_ALL_METADATA" });
    expect(output.found.value).toEqual([
      "${google_compute_network.kubeup_prod_vpc.id}",
      "${google_service_account.kubeup_prod_minion.email}",
    ]);
  });

  test("say so when the cluster is on another provider", () => {
    expect(() => GceResources.of(addCluster(newStack()))).toThrow('no resources on GCE. Its provider is "mock".');
  });

  test("use the stack's own provider configuration, even one declared later", () => {
    const stack = stackWith(onGce());
    new GoogleProvider(stack, "google", { project: "other" });
    expect(synth(stack).provider.google).toEqual([{ project: "other" }]);
  });

  test("use an aliased configuration for every resource, and add no other", () => {
    const stack = newStack();
    addCluster(
      stack,
      onGce({ privateNodes: true, terraformProvider: new GoogleProvider(stack, "google", { alias: "ours" }) }),
    );
    const { provider, resource } = synth(stack);
    const onGoogle = Object.entries(resource).filter(([type]) => type.startsWith("google_"));
    expect(provider.google).toEqual([{ alias: "ours" }]);
    expect(new Set(onGoogle.flatMap(([, byName]) => Object.values(byName).map((each) => each.provider)))).toEqual(
      new Set(["google.ours"]),
    );
  });
});

test.each<[string, Definition, RegExp]>([
  ["no project", onGce({ project: undefined }), /gce.project is missing. Give the project's id/],
  ["a project's name", onGce({ project: "My Project" }), /"My Project" is not valid/],
  ["no zones", onGce({ zones: undefined, region: "us-east1" }), /gce.zones is missing.*"us-east1-b"/],
  [
    "a region as a zone",
    onGce({ zones: ["europe-west1"] }),
    /"europe-west1" is not valid. Write it like "europe-west1-b"/,
  ],
  ["a zone outside the region", onGce({ region: "us-east1", zones: [ZONES[0]] }), /outside the region "us-east1"/],
  [
    "zones of two regions",
    onGce({ zones: [ZONES[0], "us-east1-b"] }),
    /"us-east1-b" is outside the region "europe-west1"/,
  ],
  ["no adminCidrs", onGce({}, { network: { adminCidrs: undefined } }), /on gce the Network needs adminCidrs/],
  ["no way in for SSH", onGce({}, { network: { sshCidrs: [] } }), /no address may reach SSH/],
  ["the routed pod network", onGce({}, { network: { podNetwork: "routed" } }), /cannot work on gce.*Use "cilium"/],
  ["a network's path", onGce({ vpc: { ...VPC, network: "global/networks/x" } }), /Give its name alone/],
  ["an impossible MTU", onGce({ vpc: { ...VPC, mtu: 9001 } }), /from 1300 to 8896/],
  ["a label in capitals", onGce({ labels: { team: "Web" } }), /gce.labels\["team"\] "Web" is not valid/],
  ["a network tag with a space", onGce({ networkTags: ["a b"] }), /the network tag "a b" is not valid/],
  ["a key's name alone", onGce({ kmsKeyId: "disks" }), /gce.kmsKeyId "disks" is not valid/],
  ["a type of another architecture", onGce({ architecture: "arm64", machineType: "e2-medium" }), /is amd64, not arm64/],
  [
    "a pool in another zone",
    onGce({}, { master: { gce: { zones: ["us-east1-b"] } } }),
    /^\[stack\/master\].*no zone "us-east1-b"/,
  ],
  ["a size that no type has", onGce({}, { master: { cpus: 500 } }), /Name a type in gce.machineType/],
  [
    "too many nodes for the range",
    onGce({}, { network: { nodeCidr: "10.0.0.0/28" }, minions: { web: { count: 12 } } }),
    /12 usable addresses and the cluster needs 13/,
  ],
  [
    "user data over the limit",
    onGce({ cloudInit: `#!/bin/sh\n${"#".repeat(262144)}` }),
    /takes 26\d{4} bytes and gce allows 262144/,
  ],
])("%s is refused at synth, with the fix", (_, definition, message) => {
  expect(problemsOf(stackWith(definition))).toEqual([expect.stringMatching(message)]);
});

test("a missing gce block is reported as missing settings", () => {
  const problems = problemsOf(stackWith({ provider: { name: "gce" }, network: { adminCidrs: ADMIN_CIDRS } }));
  expect(problems).toEqual([
    expect.stringContaining("gce.project is missing"),
    expect.stringContaining("gce.zones is missing"),
  ]);
});

test("an ingress pool alone is open to its ranges, and a storage pool to the nodes", () => {
  const minions = {
    edge: { ingress: true, ingressCidrs: ["198.51.100.0/24"] },
    closed: { ingress: true },
    store: { storage: true },
  };
  const usual = firewall();
  expect(firewall({}, { minions }).filter((rule) => !usual.includes(rule))).toEqual([
    "node > node tcp 49152-60999",
    "node > node tcp 24007",
    "198.51.100.0/24 > ingress tcp 80,443",
  ]);
  expect(poolIn(resourcesOf({}, { minions }), "edge").tags).toContainEqual(expect.stringContaining("ingress-edge"));
});
