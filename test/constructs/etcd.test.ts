import { nodesOf } from "../../lib/spec/nodes";
import { ADMIN_CIDRS, GCE, ZONES } from "../helpers/gce";
import { problemsOf, specOf, stackWith, synth } from "../helpers/stacks";
import { documentOf } from "../providers/aws/stacks";

const THREE = { etcd: { count: 3 } };

test.each([
  [{ etcd: { count: 2 } }, "2 etcd members survive no more failures than 1"],
  [{ etcd: { count: 0 } }, "its Etcd has no machine"],
  [{ etcd: { memoryMiB: 512 } }, "memoryMiB 512 is too small to run an etcd member"],
])("%j is refused at synth", (etcd, message) => {
  expect(problemsOf(stackWith({ etcd }))).toEqual([expect.stringContaining(message)]);
});

test("masters that hold no etcd may be even in number", () => {
  expect(problemsOf(stackWith({ etcd: THREE, master: { count: 2 } }))).toEqual([]);
});

test("a host may hold etcd beside other roles, and is tainted only by what it is not", () => {
  const [a, b, c, d] = [..."abcd"].map((name, index) => ({ name, address: `10.0.0.${index + 1}` }));
  const hosts = { pools: { master: [a, d], etcd: [a, b, c], web: [b] } };
  const spec = specOf(stackWith({ provider: { name: "hosts", hosts }, etcd: { etcd: {} }, minions: { web: {} } }));
  expect(
    nodesOf(spec).map(({ name, holdsEtcd, taints }) => [name, holdsEtcd, ...taints.map(({ key }) => key)]),
  ).toEqual([
    ["a", true, "node-role.kubernetes.io/control-plane"],
    ["d", false, "node-role.kubernetes.io/control-plane"],
    ["b", true],
    ["c", true, "node-role.kubernetes.io/etcd"],
  ]);
});

describe("on a cloud, members take a zone each, have no rights, stay off the API's balancer and admit few", () => {
  const zonesIn = ({ locals }) =>
    ["kubeup_prod_pool_etcd", "kubeup_prod_pool_more"]
      .flatMap((pool) => Object.values<never>(locals[pool]))
      .map(({ zone }) => zone);
  const etcd = { etcd: { count: 2 }, more: {} };

  test("AWS", () => {
    const document = documentOf({}, { etcd });
    const { resource } = document;
    const group = (name) => `\${aws_security_group.kubeup_prod_${name}.id}`;
    expect(new Set(zonesIn(document)).size).toBe(3);
    expect(resource.aws_instance.kubeup_prod_pool_more).toMatchObject({
      iam_instance_profile: "${aws_iam_instance_profile.kubeup_prod_etcd.name}",
      vpc_security_group_ids: [group("nodes"), group("etcd")],
    });
    expect(Object.keys(resource.aws_iam_role_policy)).toEqual(["kubeup_prod_master"]);
    expect(Object.keys(resource.aws_lb_target_group_attachment)).toEqual(["kubeup_prod_pool_master"]);
    const rules = Object.values<never>(resource.aws_vpc_security_group_ingress_rule)
      .filter(({ security_group_id }) => security_group_id === group("etcd"))
      .map(({ referenced_security_group_id, from_port, to_port }) => [
        referenced_security_group_id,
        from_port,
        to_port,
      ]);
    expect(rules).toEqual([
      [group("masters"), 2379, 2379],
      [group("etcd"), 2379, 2380],
    ]);
  });

  test("GCE", () => {
    const document = synth(
      stackWith({ provider: { name: "gce", gce: GCE }, network: { adminCidrs: ADMIN_CIDRS }, etcd }),
    );
    const { google_compute_instance: instances, google_compute_firewall: rules, ...others } = document.resource;
    const { tags, service_account } = instances.kubeup_prod_pool_more;
    expect(zonesIn(document)).toEqual(ZONES);
    expect(service_account.email).toBe("${google_service_account.kubeup_prod_etcd.email}");
    expect(JSON.stringify(others)).not.toMatch(/google_service_account\.kubeup_prod_etcd/);
    expect(Object.keys(others.google_compute_network_endpoint)).toEqual(["kubeup_prod_pool_master"]);
    const admitted = Object.values<never>(rules)
      .filter(({ target_tags }) => target_tags[0] === tags[1])
      .map(({ source_tags, allow }) => [source_tags[0], allow[0].ports[0]]);
    expect(admitted).toEqual([
      [instances.kubeup_prod_pool_master.tags[1], "2379"],
      [tags[1], "2379-2380"],
    ]);
  });
});
