import { access, credential } from "../../../lib/cli/hooks/access";
import * as states from "../../../lib/cli/shared/state";
import { findLead } from "../../../lib/engine/cluster/lead";
import { RunRecord } from "../../../lib/engine/core/run-record";
import { KubeupError } from "../../../lib/support/errors";
import { scratchFolder } from "../../helpers/scratch";
import { specWith } from "../../helpers/specs";

jest.mock("../../../lib/engine/cluster/lead");
jest.mock("../../../lib/cli/shared/state", () => ({
  ...jest.requireActual("../../../lib/cli/shared/state"),
  pullState: jest.fn(),
  stateOf: jest.fn(),
}));

const spec = specWith({ "provider.machines": "existing" });
const identity = { cluster: spec.name, uid: spec.uid };

function stateHolds(pieces: Record<string, object>) {
  const resources = Object.entries(pieces).map(([piece, value]) => ({
    type: "terraform_data",
    name: `kubeup_${spec.name}_${piece}`,
    instances: [{ attributes: { input: { value } } }],
  }));
  const state = states.State.parse(JSON.stringify({ resources }));
  jest.mocked(states.pullState).mockResolvedValue(state);
  jest.mocked(states.stateOf).mockResolvedValue(state);
}

const masterAnswers = (text: string) => jest.mocked(findLead).mockResolvedValue({ run: async () => text } as never);

beforeEach(() => void jest.replaceProperty(process, "env", { KUBEUP_PROJECT: scratchFolder() }));
afterEach(() => jest.restoreAllMocks());

test("a cluster that does not answer keeps its last answer, and without one the plan stops", async () => {
  jest.mocked(findLead).mockRejectedValue(new KubeupError("unreachable", "No master answers"));
  const last = { apiEndpoint: spec.apiEndpoint, caCertificate: "old" };
  stateHolds({ spec, access: last });
  expect(await access(identity)).toEqual(last);
  stateHolds({ spec });
  await expect(access(identity)).rejects.toThrow("No master answers");
});

test("a state that has yet to be saved gives way to a run's record, but not to another cluster's", async () => {
  masterAnswers("new");
  stateHolds({});
  new RunRecord({ ...spec, uid: "earlier" }, "found");
  await expect(access(identity)).rejects.toThrow("is not deployed");
  new RunRecord(spec, "apply");
  expect(await access(identity)).toEqual({ apiEndpoint: spec.apiEndpoint, caCertificate: "new" });
});

test("the credential is in the version that the client asks for", async () => {
  masterAnswers(`users: [{user: {client-certificate-data: ${btoa("CERT")}, client-key-data: ${btoa("KEY")}}}]`);
  stateHolds({ spec });
  process.env.KUBERNETES_EXEC_INFO = '{"kind":"ExecCredential","apiVersion":"client.authentication.k8s.io/v1"}';
  const log = jest.spyOn(console, "log").mockImplementation();
  await credential(["stack", spec.name, spec.uid]);
  expect(log.mock.calls.map(([text]) => JSON.parse(text))).toEqual([
    {
      apiVersion: "client.authentication.k8s.io/v1",
      kind: "ExecCredential",
      status: { clientCertificateData: "CERT", clientKeyData: "KEY", expirationTimestamp: expect.any(String) },
    },
  ]);
});
