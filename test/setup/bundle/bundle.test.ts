import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Fn } from "cdktf";
import { Manifest } from "cdktf-kubeup";
import { wantsOf } from "../../../lib/cli/bundle-wants";
import { openRelease } from "../../../lib/engine/releases/contents";
import type { BundleFolder } from "../../../lib/engine/software/source";
import { gatherBundle } from "../../../lib/setup/bundle/gather";
import { imagesIn } from "../../../lib/setup/bundle/named-images";
import { pushBundle } from "../../../lib/setup/bundle/push";
import { ReleaseGatherer } from "../../../lib/setup/bundle/releases";
import { scratchFolder } from "../../helpers/scratch";
import { sampleSpec, specWith } from "../../helpers/specs";
import { addCluster, newStack, declaredSpec, folderOf, variable } from "../../helpers/stacks";

const object = (kind, rest) => ({ apiVersion: "v1", kind, metadata: { name: "a" }, ...rest });

test("images are found in pods at any depth and in operators' kinds, but not in data", () => {
  const pod = {
    initContainers: [{ image: "a" }],
    containers: [{ image: "b:1" }],
    volumes: [{ image: { reference: "c:1" } }],
  };
  expect(
    imagesIn([
      object("CronJob", { spec: { jobTemplate: { spec: { template: { spec: pod } } } } }),
      object("Prometheus", { spec: { image: "quay.io/d:1", logo: { image: "logo.png" }, other: { image: null } } }),
      object("ConfigMap", { data: { image: "e:1" } }),
    ]),
  ).toEqual(["a", "b:1", "c:1", "quay.io/d:1"]);
});

test("a synthesized manifest is read around its tokens, and an image that is one is refused", async () => {
  const stack = newStack();
  const cluster = addCluster(stack);
  const late = Fn.join("}", [variable(stack, "tag").stringValue, "{"]);
  const pod = (tag) =>
    `apiVersion: v1\nkind: Pod\nmetadata:\n  name: a-${late}\nspec:\n  containers:\n  - image: app:${tag}\n    args: ['\${X}', '${late}']\n`;
  new Manifest(stack, "plain", { cluster, content: pod("1") });
  new Manifest(stack, "late", { cluster, content: pod(late) });
  const wants = wantsOf(declaredSpec(stack), folderOf(stack));
  const imagesOf = (name) => new ReleaseGatherer(wants, "", "").imagesOf(name, wants.releases![name]);
  expect(openRelease({ options: wants }, wants.releases!.plain).manifest!.content).toContain("'${X}'");
  expect(await imagesOf("plain")).toEqual(["app:1"]);
  await expect(imagesOf("late")).rejects.toThrow("release late: its image app:<token> is a token");
});

test("a version that is a token is refused", () => {
  expect(() => wantsOf(specWith({ kubernetesVersion: "${var.version}" }), "")).toThrow("kubernetesVersion is a token");
});

test("a folder with other files is left alone", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "helm"), "mine");
  await expect(gatherBundle(folder, sampleSpec(), "amd64", jest.fn())).rejects.toThrow("holds other files");
  expect(readdirSync(folder)).toEqual(["helm"]);
});

test("two images that would have one name in the registry are not pushed", async () => {
  const bundle = { images: [{ name: "quay.io/team/app:1" }, { name: "ghcr.io/team/app:1" }] } as BundleFolder;
  await expect(pushBundle(bundle, { url: "https://inside.invalid" }, jest.fn())).rejects.toThrow(
    "would both be inside.invalid/team/app:1",
  );
});
