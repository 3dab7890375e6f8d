import { SMOKE_IMAGE } from "../../spec/bundle";
import { runtimeLayout } from "../../spec/runtime";
import type { Situation } from "../cluster/situation";
import { UNITS } from "../cluster/units";
import { imageBundle } from "../inputs/bundle";
import { proxySettings } from "../inputs/proxy";
import { script } from "../ssh/script";
import type { Shell } from "../ssh/shell";
import { imageConfiguration } from "./components/kubeadm";
import { writeConfiguration } from "./configure";
import { containerdFiles } from "./runtime/containerd";
import { HOSTS_DIRECTORY } from "./runtime/registries";
import { layoutText } from "./software/load-images";

const preparePart = script(__dirname, "store-images", {
  ACTION: ["pull", "record", "clear"],
  CONFIGURATION: "text?",
  PROXY: "list?",
  SNAPSHOTTER: "text?",
  HOSTS: "text?",
  IMAGE: "text?",
  LAYOUT: "text?",
});

async function pull(shell: Shell, situation: Situation): Promise<void> {
  await preparePart(shell, {
    ACTION: "pull",
    CONFIGURATION: imageConfiguration(situation),
    PROXY: proxySettings(situation),
    SNAPSHOTTER: runtimeLayout(situation.spec).snapshotter,
    HOSTS: HOSTS_DIRECTORY,
    IMAGE: SMOKE_IMAGE,
  });
}

/**
 * Runs containerd for as long as it takes to get the images, and leaves nothing of its settings.
 * @param load sends a bundle's images
 */
export async function storeImages(shell: Shell, situation: Situation, load: () => Promise<void>): Promise<void> {
  const changed = containerdFiles(situation.lead, situation);
  const units = [UNITS.containerd];
  try {
    if (changed.length > 0)
      await writeConfiguration(shell, { changed, obsolete: [], units, stale: units, readers: [] });
    await (imageBundle(situation) ? load() : pull(shell, situation));
    if (changed.length > 0) await preparePart(shell, { ACTION: "record", LAYOUT: layoutText(situation.spec) });
  } finally {
    await preparePart(shell, { ACTION: "clear" });
  }
}
