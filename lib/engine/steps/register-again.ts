import { UNITS } from "../layout";
import { nodeStep } from "../step";

export const registerAgain = nodeStep({
  name: "register-again",
  title: "Register the nodes again",
  needsApi: true,
  plan: (node, { cluster }) =>
    node.isNew || cluster?.nodes.has(node.name)
      ? undefined
      : { reason: "its Node was deleted", restarts: [UNITS.kubelet] },
  async run(_work, { shell }) {
    await shell.run("steps/register-again");
  },
});
