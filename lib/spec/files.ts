import { shown } from "../support/words";

/** Absolute, with no `.` or `..`, and nothing that a list of paths would need to quote. */
export const NODE_PATH = /^(\/(?!\.\.?(\/|$))[\w.@+-]+)+$/;

export const ENVIRONMENT_VARIABLE = /^[A-Za-z_]\w*$/;

/** What the engine and kubeadm keep for themselves. */
const RESERVED =
  /^\/(etc\/kubeup|var\/lib\/(kubeup|etcd)|etc\/kubernetes\/(pki|manifests|((super-)?admin|kubelet|scheduler|controller-manager)\.conf))(\/|$)/;

export function nodePathProblems(path: string): string[] {
  if (!NODE_PATH.test(path)) {
    return [`path ${shown(path)} is not valid. Give an absolute path of letters, digits and . _ @ + -, without "..".`];
  }
  return RESERVED.test(path) ? [`path "${path}" belongs to the cluster's own set-up. Use another.`] : [];
}
