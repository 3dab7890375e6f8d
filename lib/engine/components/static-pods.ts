import { isWithin } from "../../spec/files";
import type { Node } from "../../spec/nodes";
import type { Spec } from "../../spec/schema";
import type { ApiServerSpec, FlagsSpec, MountSpec } from "../../spec/settings/components";
import { sha256 } from "../../support/digest";
import { json, type ManagedFile } from "../config/managed-file";
import type { Situation } from "../situation";
import { AUDIT_LOGS, AUDIT_POLICY, auditFlags, auditPolicyFile } from "./audit";
import { type Flag, flagList, folderOf, forPod, pathsIn, type StaticPod } from "./components";
import { issuerFiles, issuerFlags } from "./issuers";

const OIDC_CA = `${folderOf("kube-apiserver")}/oidc-ca.crt`;

const PROPS = {
  etcd: "etcd",
  "kube-apiserver": "apiServer",
  "kube-controller-manager": "controllerManager",
  "kube-scheduler": "scheduler",
} as const;

const CERTIFICATES = [
  ...["/etc/kubernetes/pki", "/etc/ssl/certs", "/etc/pki/ca-trust", "/etc/pki/tls/certs"],
  ...["/etc", "/usr/share", "/usr/local/share"].map((folder) => `${folder}/ca-certificates`),
];

/** What kubeadm mounts by itself. */
const OWN_MOUNTS: Readonly<Record<StaticPod, readonly string[]>> = {
  etcd: ["/var/lib/etcd", "/etc/kubernetes/pki/etcd"],
  "kube-apiserver": CERTIFICATES,
  "kube-controller-manager": [...CERTIFICATES, "/etc/kubernetes/controller-manager.conf"],
  "kube-scheduler": ["/etc/kubernetes/scheduler.conf"],
};

function settingsOf(pod: StaticPod, { components }: Spec): ApiServerSpec | undefined {
  return components?.[PROPS[pod]];
}

function oidcFlags(oidc: NonNullable<ApiServerSpec["oidc"]>): Partial<FlagsSpec> {
  return {
    "oidc-issuer-url": oidc.issuerUrl,
    "oidc-client-id": oidc.clientId,
    "oidc-username-claim": oidc.usernameClaim,
    "oidc-username-prefix": oidc.usernamePrefix,
    "oidc-groups-claim": oidc.groupsClaim,
    "oidc-groups-prefix": oidc.groupsPrefix,
    "oidc-required-claim": Object.entries(oidc.requiredClaims ?? {}).map((claim) => claim.join("=")),
    "oidc-signing-algs": oidc.signingAlgorithms,
    "oidc-ca-file": oidc.caCertificate && OIDC_CA,
  };
}

/** The user's list replaces kubeadm's, and would silently drop the plugin that confines the kubelets. */
function admissionFlags(flags: FlagsSpec): FlagsSpec {
  const [enabled, disabled] = [flags["enable-admission-plugins"], flags["disable-admission-plugins"]];
  if (enabled === undefined || [enabled, disabled].join().includes("NodeRestriction")) return {};
  return { "enable-admission-plugins": [enabled, "NodeRestriction"].flat().filter(Boolean).join() };
}

/** What the user's settings come to. */
export function givenFlags(pod: StaticPod, spec: Spec): Flag[] {
  const { flags = {}, oidc, audit } = settingsOf(pod, spec) ?? {};
  return flagList({
    ...(oidc && oidcFlags(oidc)),
    ...(audit && auditFlags(audit)),
    ...flags,
    ...admissionFlags(flags),
  });
}

/** Beyond kubeadm's: the user's, and each file of the engine's that a flag names. */
export function mountsOf(pod: StaticPod, spec: Spec): MountSpec[] {
  const { mounts = [], audit } = settingsOf(pod, spec) ?? {};
  const named = pathsIn(givenFlags(pod, spec).map(({ value }) => value))
    .filter((path) => path in (spec.files ?? {}) || [OIDC_CA, AUDIT_POLICY].includes(path))
    .filter((path) => ![...OWN_MOUNTS[pod], ...mounts.map((mount) => mount.path)].some((to) => isWithin(path, to)));
  const all = [...mounts, ...named.map((path) => ({ path })), ...(audit ? [{ path: AUDIT_LOGS, writable: true }] : [])];
  const byPath = new Map<string, MountSpec>(all.map((mount) => [mount.path, mount]));
  return [...byPath.values()].filter(({ path }) => !OWN_MOUNTS[pod].includes(path));
}

/** The files and folders of the machine that the pod sees. */
export function placesOf(pod: StaticPod, spec: Spec): string[] {
  return [folderOf(pod), ...OWN_MOUNTS[pod], ...mountsOf(pod, spec).map(({ path }) => path)];
}

function volumesOf(pod: StaticPod, spec: Spec): { name: string; path: string; readOnly: boolean }[] {
  return mountsOf(pod, spec).map(({ path, writable }, index) => ({
    name: `extra-${index}`,
    path,
    readOnly: !writable,
  }));
}

/**
 * The pod's part of kubeadm's ClusterConfiguration.
 * @param own the engine's flags, which the user's replace
 */
export function podSection(pod: StaticPod, situation: Situation, own: FlagsSpec = {}): object {
  const given = givenFlags(pod, situation.spec);
  const engine = flagList({ ...own, ...(pod === "kube-apiserver" && issuerFlags(situation)) });
  const flags = [...engine.filter(({ name }) => !given.some((flag) => flag.name === name)), ...given];
  const volumes = pod === "etcd" ? [] : volumesOf(pod, situation.spec);
  return {
    ...(flags.length > 0 && { extraArgs: forPod(flags) }),
    ...(volumes.length > 0 && {
      extraVolumes: volumes.map(({ path, ...volume }) => ({ ...volume, hostPath: path, mountPath: path })),
    }),
  };
}

/** Named by its content, so that kubeadm's configuration changes with it. */
function patchFolder(spec: Spec): string {
  return `/etc/kubeup/patches/${sha256(JSON.stringify(volumesOf("etcd", spec))).slice(0, 12)}`;
}

/** kubeadm has no field for etcd's mounts, so they are a patch. */
export function etcdPatchFiles({ holdsEtcd }: Node, { spec }: Situation): ManagedFile[] {
  const volumes = holdsEtcd ? volumesOf("etcd", spec) : [];
  if (volumes.length === 0) return [];
  const patch = {
    containers: [{ name: "etcd", volumeMounts: volumes.map(({ path, ...mount }) => ({ ...mount, mountPath: path })) }],
    volumes: volumes.map(({ name, path }) => ({ name, hostPath: { path } })),
  };
  return [{ path: `${patchFolder(spec)}/etcd.json`, content: json({ spec: patch }) }];
}

/** For an InitConfiguration or JoinConfiguration. */
export function patchesSection({ holdsEtcd }: Node, spec: Spec): object {
  return holdsEtcd && mountsOf("etcd", spec).length > 0 ? { patches: { directory: patchFolder(spec) } } : {};
}

export function apiServerFiles(situation: Situation): ManagedFile[] {
  const { oidc, audit } = situation.spec.components?.apiServer ?? {};
  return [
    ...(oidc?.caCertificate ? [{ path: OIDC_CA, content: oidc.caCertificate.trimStart() }] : []),
    ...(audit ? [auditPolicyFile(audit)] : []),
    ...issuerFiles(situation),
  ];
}
