import type { Kubectl } from "../cluster/kubectl";
import { writeRecord } from "../cluster/record";

const API = { apiVersion: "admissionregistration.k8s.io/v1", metadata: { name: "kubeup-teardown" } };

const SEAL = [
  {
    ...API,
    kind: "ValidatingAdmissionPolicy",
    spec: {
      matchConstraints: {
        resourceRules: [
          {
            apiGroups: [""],
            apiVersions: ["v1"],
            operations: ["CREATE"],
            resources: ["services", "persistentvolumeclaims"],
          },
        ],
      },
      validations: [
        {
          expression: "request.resource.resource == 'services' && object.spec.type != 'LoadBalancer'",
          message: "This cluster is being destroyed. To keep it, run `cdktf deploy`.",
        },
      ],
    },
  },
  {
    ...API,
    kind: "ValidatingAdmissionPolicyBinding",
    spec: { policyName: API.metadata.name, validationActions: ["Deny"] },
  },
];

/** Refuses new load balancers and claims, or a StatefulSet or an operator would make again what is being released. */
export async function seal(kubectl: Kubectl): Promise<void> {
  await writeRecord(kubectl, "teardown", "begun");
  await kubectl.apply(SEAL);
}

export async function unseal(kubectl: Kubectl): Promise<void> {
  await kubectl.send(["delete", "--ignore-not-found"], SEAL);
  await writeRecord(kubectl, "teardown", "");
}
