import { join } from "node:path";
import { imageOf, pulledName } from "../../../spec/images";
import { runtimeLayout } from "../../../spec/runtime";
import type { Spec } from "../../../spec/schema";
import { union } from "../../../support/lists";
import { nodeStep } from "../../cluster/step";
import { imageBundle } from "../../inputs/bundle";
import { script } from "../../ssh/script";

export const importImage = script(__dirname, "load-images", { NAME: "text", SHA256: "text", SNAPSHOTTER: "text" });

export function layoutText(spec: Spec): string {
  return JSON.stringify(runtimeLayout(spec));
}

/** Without a bundle, kubeadm and the kubelet pull what they need. */
export const loadImages = nodeStep({
  name: "load-images",
  title: "Load the bundle's images",
  plan({ facts, isMaster, holdsEtcd }, situation) {
    const bundle = imageBundle(situation);
    if (!bundle) return undefined;
    const isNeeded = ({ name, mastersOnly }: (typeof bundle.images)[number]): boolean =>
      isMaster || !mastersOnly || (holdsEtcd && name.includes("/etcd:"));
    const isElsewhere = facts.preparedFor !== undefined && facts.preparedFor !== layoutText(situation.spec);
    const held = isElsewhere ? [] : facts.images;
    const images = bundle.images
      .map((image) => ({ ...image, name: pulledName(imageOf(image.name)), file: join(bundle.directory, image.file) }))
      .filter((image) => isNeeded(image) && !held.includes(image.name));
    return images.length === 0
      ? undefined
      : { reason: images.map(({ name }) => name.replace(/^.*\//, "")).join(", "), images };
  },
  async run({ images }, { shell, situation }) {
    const SNAPSHOTTER = runtimeLayout(situation.spec).snapshotter ?? "";
    await Promise.all(
      images.map(({ name, sha256, file }) =>
        importImage(shell, { NAME: name, SHA256: sha256, SNAPSHOTTER }, { input: { file } }),
      ),
    );
  },
  effect: ({ images }, { node, next }) =>
    next.setNode(node, (facts) => ({
      images: union(
        facts.images,
        images.map(({ name }) => name),
      ),
    })),
});
