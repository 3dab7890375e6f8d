import { missingPackages, PACKAGE_MANAGERS } from "../software/packages";
import { proxySettings } from "../software/proxy";
import { nodeStep } from "../step";

export const installPackages = nodeStep({
  name: "install-packages",
  title: "Install the distribution's packages",
  plan(node, { spec }) {
    const manager = PACKAGE_MANAGERS[node.facts.os];
    const packages = missingPackages(node, spec);
    if (!manager || packages.length === 0) return undefined;
    return { reason: packages.join(", "), manager, packages };
  },
  async run({ manager, packages }, { shell, situation }) {
    await shell.run("steps/install-packages", {
      MANAGER: manager,
      PACKAGES: packages,
      PROXY: proxySettings(situation),
    });
  },
});
