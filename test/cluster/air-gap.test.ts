import { ensureOfflineBundle } from "../../lib/setup/offline-bundle";
import { readBundle, SMOKE_IMAGE } from "../../lib/spec/bundle";
import { LiveProject, VERSION } from "../helpers/live-project";
import { succeeded } from "../helpers/project";
import { REGISTRY, Servers, USER } from "./air-gap/servers";
import { addChart, addImageList, CHARTS, fillMirror, MIRROR } from "./air-gap/upstream";

// The tests share the servers, and run in order.
const project = new LiveProject("gap");
const servers = new Servers();

const STORAGE = { snapshotter: "native", dataDirectory: "/var/lib/data/containerd" };

let offline, builds, appImage;

const registry = (path) => `{
  url: "https://${REGISTRY}/${path}", ca: ${JSON.stringify(servers.ca)},
  username: "${USER}", password: SecretReference.fromEnvironment("REGISTRY_PASSWORD"),
}`;

function define(settings: string, { minions = 1, word = "one" } = {}) {
  return project.define(`
    const cluster = new Cluster(stack, "gap", { kubernetesVersion: "${VERSION}", ${settings} });
    new Master(stack, "master", { cluster });
    new Minions(stack, "web", { cluster, count: ${minions} });
    const word = new cdktf.TerraformVariable(stack, "word", { default: "${word}" }).stringValue;
    new HelmChart(stack, "app", { cluster, repository: "${CHARTS}", version: "1.0.0", values: { word } });`);
}

const behindProxy = (mirrors = "") => `
  proxy: { http: SecretReference.fromEnvironment("PROXY_URL") },
  software: ${JSON.stringify({ mirror: { url: MIRROR }, ...builds })},
  registries: { clusterImages: ${registry("cluster")}, mirrors: [${mirrors}] },
  runtime: ${JSON.stringify({ ...STORAGE, logMaxSizeMiB: 3, logMaxFiles: 2 })}`;

beforeAll(async () => {
  Object.assign(project.env, { REGISTRY_PASSWORD: servers.registryPassword, PROXY_URL: servers.proxyUrl });
  offline = await ensureOfflineBundle(VERSION, console.log);
  await servers.start();
  builds = fillMirror(servers, offline);
});

afterAll(async () => {
  await servers.remove();
  await project.cleanUp();
});

describe("kubeup bundle", () => {
  it("pushes a bundle's images, with the right password only", async () => {
    succeeded(await define(`registries: { clusterImages: ${registry("upstream")} }`).run("node", ["main.js"]));
    const push = ["bundle", "push", `--directory=${offline}`];
    project.env.REGISTRY_PASSWORD = "wrong";
    const refused = await project.kubeup(...push);
    project.env.REGISTRY_PASSWORD = servers.registryPassword;
    expect(refused).toMatchObject({
      code: 6,
      text: expect.stringMatching(/Could not push .* authentication required/),
    });
    expect(succeeded(await project.kubeup(...push)).text).toContain("Pushed 8 images");
  });

  it("gathers the programs, the chart and all images before any machine exists, and keeps their digests", async () => {
    const { architecture, images, programs } = readBundle(offline);
    const digest = await addImageList(
      servers,
      "upstream/e2e-test-images/busybox",
      SMOKE_IMAGE.split(":")[1],
      architecture,
    );
    appImage = `quay.io/e2e-test-images/busybox:list@${digest}`;
    await addChart(servers, project, appImage);
    const mirrors = ["registry.k8s.io", "quay.io"].map((of) => `{ of: "${of}", ...${registry("upstream")} }`);
    succeeded(await define(behindProxy(mirrors.join())).run("node", ["main.js"]));

    project.env.http_proxy = servers.proxyUrl;
    const gathered = await project.kubeup("bundle", "--directory=bundle", `--architecture=${architecture}`);
    delete project.env.http_proxy;
    succeeded(gathered);
    const bundle = readBundle(project.path("bundle"));
    const places = (list) => list.map(({ name, mastersOnly }) => ({ name, mastersOnly }));
    expect(places(bundle.images)).toEqual(places([...images, { name: appImage, mastersOnly: false }]));
    expect(bundle.programs.kubelet).toEqual(programs.kubelet);
    expect(bundle.charts).toMatchObject([{ repository: CHARTS, name: "app", version: "1.0.0" }]);
    expect(succeeded(await project.kubeup("bundle", "verify", "--directory=bundle")).text).toContain("is whole");

    succeeded(await project.kubeup("bundle", "push", "--directory=bundle"));
    const list = await servers.callRegistry(`cluster/e2e-test-images/busybox/manifests/${digest}`);
    expect(JSON.parse(list).manifests).toHaveLength(1);
  });
});
