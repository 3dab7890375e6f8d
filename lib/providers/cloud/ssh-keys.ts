import type { Construct } from "constructs";
import { logicalId } from "../../spec/addresses";
import { addLocal, DataResource, stringToken } from "../../terraform/pieces";
import { isToken, literal } from "../../terraform/text";
import type { ClusterRequest } from "../provider";
import type { CloudSsh } from "./options";

/** Made by the user data, so that it is the same on every image. */
export const SSH_USER = "kubeup";

const USUAL_KEYS = ["~/.ssh/id_ed25519", "~/.ssh/id_ecdsa", "~/.ssh/id_rsa"];

/** Kept in the state, so that a teammate's deploy gives new machines the same key and needs no such file. */
function keyOfFirstDeploy(scope: Construct, cloud: string, cluster: ClusterRequest, identityFile?: string): string {
  const paths = (identityFile === undefined ? USUAL_KEYS : [identityFile]).map((path) => `${path}.pub`);
  const candidates = addLocal(scope, cluster.name, "ssh_key_files", () => literal(paths));
  // Terraform runs in <project>/cdktf.out/stacks/<stack>.
  const located = 'can(regex("^[~/]", path)) ? pathexpand(path) : "../../../${path}"';
  const kept = new DataResource(scope, logicalId(cluster.name, "ssh_key"), {
    input: (): string =>
      `\${try([for file in [for path in ${candidates} : ${located}] : file(file) if fileexists(file)][0], "")}`,
    freezeInput: true,
  });
  kept.addOverride("triggers_replace", cluster.uid);
  kept.addOverride("lifecycle.postcondition", [
    {
      condition: '${self.input != ""}',
      error_message: literal(`There is no SSH public key at ${paths.join(" or ")}. Set ${cloud}.ssh.publicKeys.`),
    },
  ]);
  return `[${kept.address}.input]`;
}

/** The keys that may log in, as a JSON list that may be a token. Call it once for a cluster. */
export function authorizedKeys(scope: Construct, cloud: string, cluster: ClusterRequest, ssh: CloudSsh = {}): string {
  const { publicKeys, identityFile } = ssh;
  if (publicKeys && !isToken(publicKeys) && !publicKeys.some(isToken)) {
    // A key's comment could be any text.
    return JSON.stringify(publicKeys.map((key) => key.trim().split(" ", 2).join(" ")));
  }
  const keys = publicKeys
    ? addLocal(scope, cluster.name, "ssh_keys", () => (isToken(publicKeys) ? publicKeys : literal(publicKeys)))
    : keyOfFirstDeploy(scope, cloud, cluster, identityFile);
  return stringToken(scope, `jsonencode([for key in ${keys} : regex("[^[:space:]]+ [^[:space:]]+", key)])`);
}
