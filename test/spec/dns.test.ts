import { unsafeEdits } from "../../lib/spec/edits";
import { specWith } from "../helpers/specs";
import { problemsOf, specOf, stackWith, synth } from "../helpers/stacks";

test("the domain and the replicas reach the spec, and the domain the gate", () => {
  const network = { dnsDomain: "k8s.example.com", dnsReplicas: 3 };
  expect(specOf(stackWith({ network })).network).toMatchObject(network);
  expect(JSON.stringify(synth(stackWith({ network })).locals)).toContain('"dnsDomain":"k8s.example.com"');
});

test.each([
  [{ dnsDomain: "cluster.local." }, 'dnsDomain "cluster.local." is not valid'],
  [{ dnsDomain: "Corp.example" }, 'dnsDomain "Corp.example" is not valid'],
  [{ dnsDomain: "10.0.0.1" }, 'dnsDomain "10.0.0.1" is not valid'],
  [{ dnsReplicas: 0 }, "dnsReplicas 0 is not valid"],
  [{ dnsReplicas: 2, dns: "none" as const }, 'but dns is "none"'],
])("%j is refused", (network, message) => {
  expect(problemsOf(stackWith({ network }))).toEqual([expect.stringContaining(message)]);
});

test("a deployed domain cannot change, but the default may be spelt out", () => {
  const edit = (domain) => unsafeEdits(specWith({}), specWith({ "network.dnsDomain": domain }));
  expect(edit("corp.example")[0]).toContain('dnsDomain cannot change from "cluster.local" to "corp.example"');
  expect(edit("cluster.local")).toEqual([]);
});
