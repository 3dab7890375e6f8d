import { Fn } from "cdktf";
import type { Cluster } from "../constructs/cluster";
import { CLOUD_METADATA, LOOPBACK_NAMES } from "../spec/servers";
import { isToken } from "../terraform/text";

/** The variables with which a controller reaches its cloud's API through the proxy, and the cluster's own directly. */
export function controllerProxy({ _settings: { proxy }, network }: Cluster): object[] {
  if (!proxy?.forControlPlane) return [];
  const { http, https = http, noProxy = [] } = proxy;
  const given = isToken(noProxy) ? Fn.join(",", noProxy) : noProxy;
  const direct = [LOOPBACK_NAMES, CLOUD_METADATA, network.serviceCidr, given].flat().join(",");
  return Object.entries({ HTTP_PROXY: http, HTTPS_PROXY: https, NO_PROXY: direct }).flatMap(([name, value]) =>
    typeof value === "string" ? [{ name, value }] : [],
  );
}
