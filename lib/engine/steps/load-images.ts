import { join } from "node:path";
import { nodeStep } from "../step";

/** Without a bundle, kubeadm and the kubelet pull what they need. */
export const loadImages = nodeStep({
  name: "load-images",
  title: "Load the bundle's images",
  plan({ facts, isMaster }, { bundle }) {
    if (!bundle) return undefined;
    const images = bundle.images
      .filter((image) => (isMaster || !image.mastersOnly) && !facts.images.includes(image.name))
      .map((image) => ({ ...image, file: join(bundle.directory, image.file) }));
    return images.length === 0
      ? undefined
      : { reason: images.map(({ name }) => name.replace(/^.*\//, "")).join(", "), images };
  },
  async run({ images }, { shell }) {
    await Promise.all(
      images.map(({ name, sha256, file }) =>
        shell.run("steps/load-images", { NAME: name, SHA256: sha256 }, { input: { file } }),
      ),
    );
  },
});
