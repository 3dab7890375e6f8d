import type { Shell } from "../transport/shell";

/** The operator's computer relays the keys, and cannot read them. */
export async function sharePki(from: Shell, to: Shell): Promise<void> {
  const receiver = await to.run("cluster/share-pki", { ACTION: "invite" }, { answers: true });
  const sealed = await from.run("cluster/share-pki", { ACTION: "seal", RECEIVER: receiver }, { answers: true });
  await to.run("cluster/share-pki", { ACTION: "open" }, { input: sealed });
}
