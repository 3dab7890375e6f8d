import { once } from "node:events";
import { createReadStream, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { readBundle } from "../../../lib/spec/bundle";
import { sha256 } from "../../../lib/support/digest";
import { run } from "../../../lib/support/process";
import { selfSigned } from "../../helpers/authority";
import { scratchFolder } from "../../helpers/scratch";

/** From a range for documentation. The test gives it to its own namespace's loopback. */
const ADDRESS = "198.51.100.2";
const STORE = "downloads.test";
const HOSTS = ["dl.k8s.io", "github.com", "get.helm.sh", "registry.k8s.io", STORE];
const OCI = "application/vnd.oci.image";

type Page = { text: string; type?: string } | { file: string } | { location: string };

/** Upstream's servers under their own names, with a bundle's builds at upstream's paths and in upstream's formats. */
export class Internet {
  readonly requests: string[] = [];
  /** What makes a cluster trust these builds in place of upstream's. */
  readonly checksums: Record<string, string> = {};
  private readonly pages = new Map<string, Page>();
  private readonly folder = scratchFolder();
  private readonly tls = selfSigned("internet", "-addext", `subjectAltName=${HOSTS.map((host) => `DNS:${host}`)}`);
  private readonly server = createServer(
    { cert: this.tls.certificate, key: this.tls.key },
    ({ headers, url }, response) => {
      const path = headers.host + url.replace(/\?.*/, "");
      const page = this.pages.get(path);
      this.requests.push(`${page ? "" : "missing "}${path}`);
      if (!page) response.writeHead(404).end();
      else if ("location" in page) response.writeHead(302, { location: page.location }).end();
      else if ("file" in page)
        createReadStream(page.file).pipe(response.writeHead(200, { "content-length": statSync(page.file).size }));
      else
        response
          .writeHead(200, {
            "content-type": page.type ?? "text/plain",
            "content-length": page.text.length,
            "docker-content-digest": `sha256:${sha256(page.text)}`,
          })
          .end(page.text);
    },
  );

  /** For a node: how it finds these servers, and why it trusts them. */
  get nodeSettings() {
    return `echo "${this.tls.certificate}" >>/etc/ssl/certs/ca-certificates.crt; echo "${ADDRESS} ${HOSTS.join(" ")}" >>/etc/hosts`;
  }

  async start(directory: string) {
    await Promise.all([
      this.addPrograms(directory),
      ...readBundle(directory).images.map(({ name, file }) => this.addImage(name, join(directory, file))),
    ]);
    await run("ip", ["address", "replace", `${ADDRESS}/32`, "dev", "lo"]);
    await once(this.server.listen(443, ADDRESS), "listening");
  }

  async stop() {
    this.server.close().closeAllConnections();
    await run("ip", ["address", "delete", `${ADDRESS}/32`, "dev", "lo"]);
  }

  /** Each of them sends a download on to another host. */
  private addFile(path: string, file: string) {
    this.pages.set(path, { location: `https://${STORE}/${sha256(path)}` });
    this.pages.set(`${STORE}/${sha256(path)}`, { file });
  }

  private async addPrograms(directory: string) {
    const { architecture: cpu, kubernetesVersion, programs } = readBundle(directory);
    const zipped = (name) => {
      writeFileSync(join(this.folder, name), gzipSync(readFileSync(join(directory, name)), { level: 0 }));
      return join(this.folder, name);
    };
    // crictl cannot be had here. The stand-in prints the settings that the real one would read.
    writeFileSync(join(this.folder, "crictl"), '#!/bin/sh\ncat "$0.yaml"\n', { mode: 0o755 });
    await run("tar", ["-czf", "crictl.tar.gz", "crictl"], { cwd: this.folder });
    const releases = {
      [`kubernetes-sigs/cri-tools/releases/download/v1.34.0/crictl-v1.34.0-linux-${cpu}.tar.gz`]: join(
        this.folder,
        "crictl.tar.gz",
      ),
      [`containerd/containerd/releases/download/v2.3.4/containerd-static-2.3.4-linux-${cpu}.tar.gz`]:
        zipped("containerd"),
      [`opencontainers/runc/releases/download/v1.4.3/runc.${cpu}`]: join(directory, "runc"),
      [`containernetworking/plugins/releases/download/v1.9.1/cni-plugins-linux-${cpu}-v1.9.1.tgz`]:
        zipped("cni-plugins"),
    };
    for (const [path, file] of Object.entries(releases)) {
      this.addFile(`github.com/${path}`, file);
      this.checksums[`github.com/${path}`] = sha256(readFileSync(file));
    }
    // Kubernetes' checksum has no line break after it, and Helm's has.
    for (const name of ["kubelet", "kubeadm", "kubectl"]) {
      const path = `dl.k8s.io/release/v${kubernetesVersion}/bin/linux/${cpu}/${name}`;
      this.addFile(path, join(directory, name));
      this.pages.set(`${path}.sha256`, { text: programs[name].sha256 });
    }
    const helm = join(this.folder, "helm.tar.gz");
    await run("tar", ["-xf", join(directory, "helm"), "-C", this.folder, "--transform", `s,^bin,linux-${cpu},`]);
    await run("tar", ["-c", "-I", "gzip -1", "-f", helm, "-C", this.folder, `linux-${cpu}`]);
    this.addFile(`get.helm.sh/helm-v4.2.0-linux-${cpu}.tar.gz`, helm);
    this.pages.set(`get.helm.sh/helm-v4.2.0-linux-${cpu}.tar.gz.sha256`, { text: `${sha256(readFileSync(helm))}\n` });
  }

  private async addImage(name: string, archive: string) {
    const folder = join(this.folder, sha256(name));
    mkdirSync(folder);
    await run("tar", ["-xf", archive, "-C", folder]);
    const [, repository, tag] = /^registry\.k8s\.io\/(.*):(.*)$/.exec(name);
    const blob = (file, mediaType) => {
      const digest = `sha256:${file.split(".")[0]}`;
      this.addFile(`registry.k8s.io/v2/${repository}/blobs/${digest}`, join(folder, file));
      return { mediaType, digest, size: statSync(join(folder, file)).size };
    };
    const [{ Config, Layers }] = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
    const type = `${OCI}.manifest.v1+json`;
    const text = JSON.stringify({
      schemaVersion: 2,
      mediaType: type,
      config: blob(Config, `${OCI}.config.v1+json`),
      layers: Layers.map((layer) => blob(layer, `${OCI}.layer.v1.tar`)),
    });
    for (const reference of [tag, `sha256:${sha256(text)}`])
      this.pages.set(`registry.k8s.io/v2/${repository}/manifests/${reference}`, { text, type });
  }
}
