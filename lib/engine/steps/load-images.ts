import { join } from "node:path";
import { imageOf, pulledName } from "../../spec/images";
import { runtimeLayout } from "../../spec/runtime";
import { imageBundle } from "../software/source";
import { nodeStep } from "../step";

/** Without a bundle, kubeadm and the kubelet pull what they need. */
export const loadImages = nodeStep({
  name: "load-images",
  title: "Load the bundle's images",
  plan({ facts, isMaster, holdsEtcd }, situation) {
    const bundle = imageBundle(situation);
    if (!bundle) return undefined;
    const isNeeded = ({ name, mastersOnly }: (typeof bundle.images)[number]): boolean =>
      isMaster || !mastersOnly || (holdsEtcd && name.includes("/etcd:"));
    const images = bundle.images
      .map((image) => ({ ...image, name: pulledName(imageOf(image.name)), file: join(bundle.directory, image.file) }))
      .filter((image) => isNeeded(image) && !facts.images.includes(image.name));
    return images.length === 0
      ? undefined
      : { reason: images.map(({ name }) => name.replace(/^.*\//, "")).join(", "), images };
  },
  async run({ images }, { shell, situation }) {
    const SNAPSHOTTER = runtimeLayout(situation.spec).snapshotter ?? "";
    await Promise.all(
      images.map(({ name, sha256, file }) =>
        shell.run("steps/load-images", { NAME: name, SHA256: sha256, SNAPSHOTTER }, { input: { file } }),
      ),
    );
  },
});
