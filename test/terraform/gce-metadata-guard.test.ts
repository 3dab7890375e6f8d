import { join } from "node:path";
import { guardRules } from "../../lib/providers/gce/metadata-guard";
import { attempt } from "../../lib/support/process";

test("the guard keeps a pod from a stand-in for the metadata server, but for DNS, and lets the host network through", async () => {
  const script = join(__dirname, "..", "helpers", "guarded-node.sh");
  const env = { RULES: guardRules("192.0.2.2") };
  const { stdout, stderr } = await attempt("unshare", ["--net", "--mount", "bash", script], { env });
  expect(stderr).toBe("");
  expect(stdout.trim().split("\n")).toEqual([
    "pod, before the rules: open",
    "pod: closed",
    "pod, DNS over UDP: open",
    "pod, DNS over TCP: open",
    "pod, another address: open",
    "host network: open",
  ]);
});
