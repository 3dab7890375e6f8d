import type { Construct } from "constructs";
import { checkAtSynth } from "../constructs/problems";
import { ChartAddon, type ChartAddonProps } from "./chart-addon";
import { SYSTEM_NAMESPACE } from "./objects";

/** Serves `kubectl top` and autoscalers. It has the cluster's CA sign each kubelet's serving certificate. */
export class MetricsServer extends ChartAddon {
  constructor(scope: Construct, id: string, props: ChartAddonProps) {
    super(scope, id, props, {
      name: "metrics-server",
      component: "metricsServer",
      repository: "https://kubernetes-sigs.github.io/metrics-server",
      namespace: SYSTEM_NAMESPACE,
      values: {
        // The API server verifies it in turn. Nothing renews this certificate, so it lasts as long as the cluster's CA.
        tls: { type: "helm", helm: { certDurationDays: 3650 } },
        apiService: { insecureSkipTLSVerify: false },
      },
    });
    props.cluster._addons.kubeletServingCertificates = true;
    checkAtSynth(this, () =>
      [props.values?.args, props.values?.defaultArgs]
        .flat()
        .some((arg) => /^--kubelet-insecure-tls(=true)?$/.test(String(arg)))
        ? ["values has --kubelet-insecure-tls, and the kubelets' certificates are signed by the cluster. Remove it."]
        : [],
    );
  }
}
