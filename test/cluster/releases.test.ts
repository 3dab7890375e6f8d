import { SMOKE_IMAGE } from "../../lib/spec/bundle";
import { eventually, LiveProject, VERSION } from "../helpers/live-project";
import { succeeded } from "../helpers/project";

// The tests share one cluster and run in order.
const project = new LiveProject("apps");

const AWKWARD = 'a ${TEST} %{x} "q" \\n\r\nend';
const CLOUD_TAINT = "node.cloudprovider.kubernetes.io/uninitialized";

const configMap = (name, data = {}) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data });

function define(declarations = "") {
  return project.define(`
    const cluster = new Cluster(stack, "apps", { kubernetesVersion: "${VERSION}" });
    new Master(stack, "master", { cluster });
    new Minions(stack, "web", { cluster });
    new Manifest(stack, "cloud", { cluster, stage: "cloud-controller", objects: [${JSON.stringify(configMap("cloud"))}] });
    new Manifest(stack, "net", { cluster, stage: "pod-network", objects: [${JSON.stringify(configMap("net"))}] });
    ${declarations}`);
}

/** A kind of the user's own, a chart that makes one, and a manifest of these config maps. */
function workloads(word, configMaps) {
  return `
    const kinds = new Manifest(stack, "kinds", { cluster, source: "kinds.yaml" });
    new HelmChart(stack, "app", { cluster, namespace: "shop", source: "my chart", values: { word: "${word}" }, dependsOn: [kinds] });
    const late = new cdktf.TerraformVariable(stack, "late", { default: "resolved" }).stringValue;
    const objects = ${JSON.stringify(configMaps)}.map((name) => ({
      apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data: { text: ${JSON.stringify(AWKWARD)} + late },
    }));
    new Manifest(stack, "settings", { cluster, namespace: "shop", objects });`;
}

const names = async (kinds) => (await project.kubectl("get", kinds, "--namespace=shop", "--output=name")).split("\n");

beforeAll(() => {
  project.write("my chart/Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\n");
  project.write(
    "my chart/templates/all.yaml",
    `apiVersion: example.com/v1
kind: Widget
metadata: { name: from-chart }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: app }
spec:
  selector: { matchLabels: { app: app } }
  template:
    metadata: { labels: { app: app } }
    spec:
      terminationGracePeriodSeconds: 0
      containers:
        - { name: app, image: "${SMOKE_IMAGE}", command: [/bin/busybox, sleep, inf], env: [{ name: WORD, value: "{{ .Values.word }}" }] }
`,
  );
  project.write(
    "kinds.yaml",
    `\ufeff# The object stands before its kind, and the file is saved as on Windows.
apiVersion: example.com/v1
kind: Widget
metadata: { name: from-manifest }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: widgets.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Widget, plural: widgets }
  versions: [{ name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }]
`.replaceAll("\n", "\r\n"),
  );
});

afterAll(() => project.cleanUp());

describe("a cluster with a cloud controller", () => {
  it("keeps new nodes tainted, and the pod network back, until the controller has run", async () => {
    const kubectl = (args) => project.onNode("master-1", `kubectl --kubeconfig=/etc/kubernetes/admin.conf ${args}`);
    await define().makeMachines();
    const deploy = project.apply();
    await eventually(600, () => kubectl("get configmap cloud"));
    const seen = await kubectl("get nodes,configmaps --output=jsonpath='{..taints[*].key} {.items[*].metadata.name}'");
    // What the controller would do.
    await eventually(30, () => kubectl(`taint nodes --all ${CLOUD_TAINT}-`));

    expect(succeeded(await deploy).text).toContain("Smoke test passed");
    expect(seen.split(" ").filter((word) => word === CLOUD_TAINT)).toHaveLength(2);
    expect(seen.split(" ")).not.toContain("net");
    expect(await project.kubectl("get", "configmap", "net", "--output=name")).toBe("configmap/net");
  });
});

describe("charts and manifests", () => {
  const word = () =>
    project.kubectl("exec", "--namespace=shop", "deployment/app", "--", "/bin/busybox", "sh", "-c", "echo $WORD");

  it("are installed in dependency order, with their pods ready and their text intact", async () => {
    succeeded(await define(workloads("first", ["one", "two"])).apply());
    expect(await word()).toBe("first");
    expect(await names("widgets")).toEqual(["widget.example.com/from-chart"]);
    expect((await project.get("configmap", "one", "--namespace=shop")).data.text).toBe(`${AWKWARD}resolved`);
    expect(await project.plannedSteps()).toEqual([]);
  });

  it("are upgraded when they change, and lose the objects that have left them", async () => {
    succeeded(await define(workloads("second", ["one"])).apply());
    await eventually(30, async () => expect(await word()).toBe("second"));
    expect(await names("configmaps")).toEqual(["configmap/kube-root-ca.crt", "configmap/one"]);
  });

  it("get back an object that was deleted by hand", async () => {
    await project.kubectl("delete", "configmap", "one", "--namespace=shop");
    expect(succeeded(await project.kubeup("plan")).stdout).toContain("settings (some of it is gone)");
    succeeded(await project.kubeup("apply", "--skip-smoke"));
    expect(await names("configmaps")).toContain("configmap/one");
  });

  it("are removed with their code, but for an object that another manifest has taken over", async () => {
    const { uid } = (await project.get("configmap", "one", "--namespace=shop")).metadata;
    const heir = `new Manifest(stack, "heir", { cluster, namespace: "shop", objects: [${JSON.stringify(configMap("one"))}] });`;
    succeeded(await define(heir).apply());
    expect(await project.kubectl("get", "crds,deployments,secrets", "--namespace=shop", "--output=name")).toBe("");
    expect((await project.get("configmap", "one", "--namespace=shop")).metadata.uid).toBe(uid);
    expect(await project.plannedSteps()).toEqual([]);
  });
});
