import type { Claim } from "../marks";
import { nodeStep } from "../step";

export const claim = nodeStep({
  name: "claim",
  title: "Mark the machines as this cluster's",
  plan({ facts, podCidr }, { spec }) {
    if (facts.claim && facts.claim.podCidr === podCidr) return undefined;
    const mark: Claim = {
      cluster: spec.name,
      uid: spec.uid,
      podCidr,
      keepsRuntime: spec.runtime?.managedByUser || undefined,
    };
    return { reason: podCidr ? `with the pod range ${podCidr}` : "it has no mark", mark };
  },
  async run({ mark }, { shell }) {
    await shell.run("steps/claim", { CLAIM: JSON.stringify(mark) });
  },
});
