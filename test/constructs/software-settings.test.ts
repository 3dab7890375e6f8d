import { rootCertificates } from "node:tls";
import { HelmChart, SecretReference } from "cdktf-kubeup";
import { unsafeEdits } from "../../lib/spec/edits";
import { parseSpec } from "../../lib/spec/schema";
import { sampleSpec, specWith } from "../helpers/specs";
import { addCluster, newStack, problemsOf, specOf, stackWith, synth, variable } from "../helpers/stacks";

const password = SecretReference.fromEnvironment("PASSWORD");
const url = "https://registry.example.com:5000/k8s";
const problemsWith = (cluster) => problemsOf(stackWith({ cluster }));

test("the settings reach a valid spec, with references in place of secrets", () => {
  const server = { url, caCertificate: rootCertificates[0], username: "me", password };
  const cluster = {
    proxy: { http: "http://proxy:3128", https: password, noProxy: [".example.com", "10.0.0.0/8", "host:8080"] },
    registries: { clusterImages: server, mirrors: [{ of: "docker.io", ...server }], others: [{ url: "http://lab" }] },
    runtime: { snapshotter: "native" as const, dataDirectory: "/srv/containerd", logMaxFiles: 2 },
    software: { mirror: server, versions: { etcd: "3.6.5-0" }, images: ["nginx"], disconnected: true },
  };
  const { proxy, registries, runtime, software } = specOf(stackWith({ cluster }));
  const spec = parseSpec({ ...sampleSpec(), proxy, registries, runtime, software }, "it");
  const reference = { environment: "PASSWORD", version: "1" };
  expect(spec.proxy?.https).toEqual(reference);
  expect(spec.registries?.mirrors).toEqual([
    { of: "docker.io", url, ca: server.caCertificate, login: { username: "me", password: reference } },
  ]);
});

test.each([
  [{ proxy: {} }, "proxy has no URL."],
  [{ proxy: { http: "proxy:3128" } }, 'proxy.http "proxy:3128" is not valid.'],
  [{ proxy: { http: "http://p", noProxy: ["a,b"] } }, 'proxy.noProxy has "a,b".'],
  [{ proxy: { http: password, forControlPlane: true } }, "proxy.forControlPlane would show the secret URL"],
  [{ registries: { clusterImages: { url, username: "me" } } }, 'clusterImages has the username "me" and no password.'],
  [{ registries: { others: [{ url, password }] } }, "others[0] has a password and the username undefined."],
  [{ registries: { others: [{ url: "http://a", username: "me", password }] } }, "would send its password unencrypted"],
  [{ registries: { others: [{ url, caCertificate: "ca.crt" }] } }, "others[0].caCertificate is not a certificate."],
  [{ registries: { others: [{ url: "https://a/v2/b" }] } }, "has the API's own /v2 in its path"],
  [{ registries: { others: ["https://a"] } }, "others[0] is not valid."],
  [{ registries: { mirrors: [{ url, of: "https://docker.io" }] } }, "is not a registry's name."],
  [{ registries: {}, runtime: { managedByUser: true } }, "registries cannot be set for a runtime that you manage."],
  [{ runtime: { managedByUser: true, snapshotter: "zfs" } }, "runtime.snapshotter cannot be set"],
  [{ runtime: { snapshotter: "aufs" } }, 'runtime.snapshotter "aufs" is not known.'],
  [{ runtime: { dataDirectory: "containerd" } }, "Give an absolute path"],
  [{ runtime: { dataDirectory: "/srv" } }, 'Use a folder of its own: "/srv/containerd".'],
  [{ runtime: { logMaxFiles: 1 } }, "runtime.logMaxFiles 1 is not valid. Use a whole number from 2."],
  [{ software: { bundle: "/home/me/bundle" } }, "Give a path from the project's folder"],
  [{ software: { versions: { runc: "v1.1.1" } } }, 'software.versions.runc "v1.1.1" is not valid.'],
  [{ software: { checksums: { "github.com/a": "abc" } } }, "Give its SHA-256"],
  [{ software: { images: ["Not an image"] } }, 'software.images has "Not an image".'],
  [{ software: { disconnected: true, mirror: { url } } }, "no source for its images."],
  [{ software: { disconnected: true }, registries: { clusterImages: { url } } }, "no source for its programs."],
])("%j is refused at synth", (cluster, message) => {
  expect(problemsWith(cluster)).toEqual([expect.stringContaining(message)]);
});

test("a password that is given as text is refused, and not shown", () => {
  const problems = problemsWith({
    proxy: { http: "http://me:hunter2@proxy" },
    software: { mirror: { url: "https://me:hunter2@files" } },
    registries: { clusterImages: { url, username: "me", password: "hunter2" } },
  });
  expect(problems).toHaveLength(3);
  expect(problems.join()).not.toContain("hunter2");
});

test("a disconnected cluster with no bundle takes charts only from its own servers", () => {
  const stack = newStack();
  const settings = { software: { disconnected: true, mirror: { url } }, registries: { clusterImages: { url } } };
  const cluster = addCluster(stack, { cluster: settings });
  new HelmChart(stack, "inside", { cluster, repository: "oci://registry.example.com:5000/charts", version: "1.0.0" });
  new HelmChart(stack, "outside", { cluster, repository: "https://charts.example.org", version: "1.0.0" });
  expect(problemsOf(stack)).toEqual([expect.stringContaining("no source for the chart outside.")]);
});

test("URLs, CAs and lists may be tokens", () => {
  const stack = newStack();
  const { stringValue, listValue } = variable(stack, "late");
  const server = { url: stringValue, caCertificate: stringValue, username: stringValue, password };
  const proxy = { http: stringValue, noProxy: listValue };
  addCluster(stack, { cluster: { proxy, registries: { clusterImages: server }, software: { mirror: server } } });
  expect(problemsOf(stack)).toEqual([]);
});

test("the gate refuses to move containerd's storage under running pods, but not to spell out a default", () => {
  const outline = (runtime) => synth(stackWith({ cluster: { runtime } })).locals.kubeup_prod_outline;
  const deployed = outline(undefined);
  expect(unsafeEdits(deployed, outline({ snapshotter: "overlayfs", logMaxFiles: 3 }))).toEqual([]);
  expect(unsafeEdits(deployed, outline({ dataDirectory: "/srv/containerd" }))).toEqual([
    expect.stringContaining('runtime.dataDirectory cannot change from undefined to "/srv/containerd"'),
  ]);
  expect(unsafeEdits(specWith({ runtime: { managedByUser: true } }), sampleSpec())).toHaveLength(1);
});
