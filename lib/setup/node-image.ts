import type { ContainerEngine } from "../drivers/containers/engine";
import { ensureNodeImage } from "../drivers/containers/node-image";
import { withDebianBase } from "./debian";
import { isOffline } from "./offline";
import type { Say } from "./say";

/** The local provider's node image, on a base from the registry or, offline, from Debian's packages. */
export async function provideNodeImage(engine: ContainerEngine, say: Say): Promise<string> {
  if (process.env.KUBEUP_NODE_IMAGE) return process.env.KUBEUP_NODE_IMAGE;
  return ensureNodeImage(engine, say, isOffline() ? (use): Promise<void> => withDebianBase(use, say) : undefined);
}
