import { shown } from "../support/words";

/** Absolute, with no `.` or `..`, and nothing that a list of paths would need to quote. */
export const NODE_PATH = /^(\/(?!\.\.?(\/|$))[\w.@+-]+)+$/;

export const FILE_MODE = /^[1-7][0-7]{2}$/;

export const FILE_OWNER = /^\w[\w.-]*(:\w[\w.-]*)?$/;

const MIB = 1024 * 1024;

/** In bytes. A node's changed files travel to it in one script. */
export const FILE_LIMITS = { inline: MIB, file: 16 * MIB, all: 64 * MIB } as const;

/** A node keeps what it knows of a file under the whole path as one name, which holds 255 characters. */
const MAX_PATH_LENGTH = 240;

export const ENVIRONMENT_VARIABLE = /^[A-Za-z_]\w*$/;

/** What the engine and kubeadm keep for themselves. */
const RESERVED = [
  /^\/(etc\/kubeup|var\/lib\/(kubeup|etcd|kubelet\/(config\.yaml|pki|pods))|proc|sys|dev)(\/|$)/,
  /^\/etc\/kubernetes\/(pki|manifests|((super-)?admin|kubelet|scheduler|controller-manager)\.conf)(\/|$)/,
  /^\/(etc\/systemd\/system\/(kubelet\.service|kubeup-[^/]*\.(service|timer))|usr\/local\/bin\/kube(let|adm|ctl))$/,
];

export function nodePathProblems(path: string): string[] {
  if (typeof path !== "string" || !NODE_PATH.test(path)) {
    return [`path ${shown(path)} is not valid. Give an absolute path of letters, digits and . _ @ + -, without "..".`];
  }
  if (path.length > MAX_PATH_LENGTH) return [`path "${path}" is over ${MAX_PATH_LENGTH} characters. Shorten it.`];
  const isReserved = RESERVED.some((pattern) => pattern.test(path));
  return isReserved ? [`path "${path}" belongs to the cluster's own set-up. Use another.`] : [];
}

/** Whether `path` is `place`, or lies in that folder. */
export function isWithin(path: string, place: string): boolean {
  return path === place || path.startsWith(`${place}/`);
}

export function oversize(
  subject: string,
  bytes: number,
  limit: number,
  fix = "Bring large data to the nodes in an image or a package.",
): string[] {
  const shownLimit = limit < MIB ? `${limit / 1024} KiB` : `${limit / MIB} MiB`;
  return bytes > limit ? [`${subject} has ${bytes} bytes, and the limit is ${shownLimit}. ${fix}`] : [];
}
