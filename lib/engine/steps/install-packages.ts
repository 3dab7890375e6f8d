import { PACKAGE_MANAGERS, PACKAGES_BY_COMMAND } from "../software/packages";
import { nodeStep } from "../step";

export const installPackages = nodeStep({
  name: "install-packages",
  title: "Install the distribution's packages",
  plan({ facts }) {
    const manager = PACKAGE_MANAGERS[facts.os];
    const missing = Object.entries(PACKAGES_BY_COMMAND).filter(([command]) => !facts.commands.includes(command));
    if (!manager || missing.length === 0) return undefined;
    const packages = missing.map(([, names]) => names[manager]);
    return { reason: packages.join(", "), manager, packages };
  },
  async run({ manager, packages }, { shell }) {
    await shell.run("steps/install-packages", { MANAGER: manager, PACKAGES: packages });
  },
});
