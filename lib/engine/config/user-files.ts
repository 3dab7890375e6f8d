import { KubeupError } from "../../support/errors";
import { userFilesOn } from "../files/readers";
import type { PlannedNode, Situation } from "../situation";
import type { ManagedFile } from "./managed-file";

/** @param own the engine's files on this node */
export function withUserFiles(own: ManagedFile[], node: PlannedNode, { files }: Situation): ManagedFile[] {
  const users = userFilesOn(node, files).map(({ path, content, mode }) => ({ path, content, mode }));
  const taken = users.find(({ path }) => own.some((file) => file.path === path));
  if (taken) throw new KubeupError("input", `${taken.path} is a file that kubeup writes itself. Use another path.`);
  return [...own, ...users];
}
