import type { Shell } from "../transport/shell";

const SCRIPT = "cluster/share-pki";
const PKI = "/etc/kubernetes/pki";

/** The operator's computer relays the keys, and cannot read them. */
export async function sharePki(from: Shell, to: Shell, folders = { from: PKI, to: PKI }): Promise<void> {
  const receiver = await to.run(SCRIPT, { ACTION: "invite" }, { answers: true });
  const sealed = await from.run(SCRIPT, { ACTION: "seal", PKI: folders.from, RECEIVER: receiver }, { answers: true });
  await to.run(SCRIPT, { ACTION: "open", PKI: folders.to }, { input: sealed });
}

/** @param file a tar archive on this computer */
export async function exportPki(master: Shell, file: string): Promise<void> {
  await master.run(SCRIPT, { ACTION: "export", PKI }, { output: { file } });
}

export async function importPki(master: Shell, file: string, folder: string): Promise<void> {
  await master.run(SCRIPT, { ACTION: "import", PKI: folder }, { input: { file } });
}
