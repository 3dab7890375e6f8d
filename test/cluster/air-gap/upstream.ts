// Fills the servers with what upstream would have, from the offline bundle's files.
import { join } from "node:path";
import { type Bundle, readBundle } from "../../../lib/spec/bundle";
import { sha256 } from "../../../lib/support/digest";
import { run } from "../../../lib/support/process";
import type { Project } from "../../helpers/project";
import type { Servers } from "./servers";

export const MIRROR = "http://mirror.test/files";
export const CHARTS = "http://charts.test";

/** Returns the settings by which a cluster trusts these builds, which are Debian's and not upstream's. */
export function fillMirror({ pages }: Servers, directory: string) {
  const { programs, architecture, kubernetesVersion, etcdVersion, corednsVersion } = readBundle(directory);
  const versions = {
    containerd: programs.containerd.version,
    runc: programs.runc.version,
    cniPlugins: "1.1.1",
    etcd: etcdVersion,
    coredns: corednsVersion,
  };
  const release = (project, version, file) => `github.com/${project}/releases/download/v${version}/${file}`;
  const kubernetes = (name) => `dl.k8s.io/release/v${kubernetesVersion}/bin/linux/${architecture}/${name}`;
  const paths: Record<keyof Bundle["programs"], string> = {
    containerd: release(
      "containerd/containerd",
      versions.containerd,
      `containerd-static-${versions.containerd}-linux-${architecture}.tar.gz`,
    ),
    runc: release("opencontainers/runc", versions.runc, `runc.${architecture}`),
    "cni-plugins": release("containernetworking/plugins", "1.1.1", `cni-plugins-linux-${architecture}-v1.1.1.tgz`),
    helm: `get.helm.sh/helm-v${programs.helm.version}-linux-${architecture}.tar.gz`,
    kubelet: kubernetes("kubelet"),
    kubeadm: kubernetes("kubeadm"),
    kubectl: kubernetes("kubectl"),
  };
  const checksums = {};
  for (const [name, path] of Object.entries(paths)) {
    pages.set(`${MIRROR}/${path}`, { file: join(directory, programs[name].file) });
    if (path.startsWith("github.com/")) checksums[path] = programs[name].sha256;
    else pages.set(`${MIRROR}/${path}.sha256`, programs[name].sha256);
  }
  return { versions, checksums };
}

/** Makes a list of one architecture out of an image in the registry, and returns the list's digest. */
export async function addImageList(servers: Servers, repository: string, tag: string, architecture: string) {
  const type = (kind) => `application/vnd.docker.distribution.manifest.${kind}+json`;
  const image = await servers.callRegistry(`${repository}/manifests/${tag}`, "--header", `Accept: ${type("v2")}`);
  const entry = {
    mediaType: type("v2"),
    size: image.length,
    digest: `sha256:${sha256(image)}`,
    platform: { os: "linux", architecture },
  };
  const list = JSON.stringify({ schemaVersion: 2, mediaType: type("list.v2"), manifests: [entry] });
  const flags = ["--request", "PUT", "--header", `Content-Type: ${type("list.v2")}`, "--data-binary", list];
  await servers.callRegistry(`${repository}/manifests/list`, ...flags);
  return `sha256:${sha256(list)}`;
}

/** A repository with one chart, `app`, that runs this image on every minion. */
export async function addChart({ pages }: Servers, project: Project, image: string) {
  const about = { apiVersion: "v2", name: "app", version: "1.0.0" };
  const labels = { app: "app" };
  const container = {
    name: "app",
    image: "{{ .Values.image }}",
    command: ["/bin/busybox", "sleep", "inf"],
    env: [{ name: "WORD", value: "{{ .Values.word }}" }],
  };
  const template = { metadata: { labels }, spec: { terminationGracePeriodSeconds: 0, containers: [container] } };
  const daemonSet = {
    apiVersion: "apps/v1",
    kind: "DaemonSet",
    metadata: { name: "app" },
    spec: { selector: { matchLabels: labels }, template },
  };
  project.write("app/Chart.yaml", JSON.stringify(about));
  project.write("app/values.yaml", JSON.stringify({ image }));
  project.write("app/templates/app.yaml", JSON.stringify(daemonSet));
  await run("tar", ["-czf", "app.tgz", "app"], { cwd: project.root });
  pages.set(`${CHARTS}/app.tgz`, { file: project.path("app.tgz") });
  pages.set(
    `${CHARTS}/index.yaml`,
    JSON.stringify({ apiVersion: "v1", entries: { app: [{ ...about, urls: ["app.tgz"] }] } }),
  );
}
