import { fullName, imageOf, parseImage, pulledName, relocated } from "../../lib/spec/images";

const DIGEST = `sha256:${"a".repeat(64)}`;

test.each([
  ["nginx", "docker.io/library/nginx:latest"],
  ["nginx:5000", "docker.io/library/nginx:5000"],
  ["team/app:1", "docker.io/team/app:1"],
  ["index.docker.io/nginx:1", "docker.io/library/nginx:1"],
  ["localhost/app", "localhost/app:latest"],
  ["host:5000/a/b:v1", "host:5000/a/b:v1"],
  [`quay.io/a/b:1@${DIGEST}`, `quay.io/a/b@${DIGEST}`],
])("%s is pulled as %s", (text, name) => {
  expect(pulledName(imageOf(text))).toBe(name);
});

test.each(["", "App", "a b", "https://a/b", "a:", "a@sha256:1", "-a"])("%j is no image", (text) => {
  expect(parseImage(text)).toBeUndefined();
});

test("in another registry an image keeps its path", () => {
  expect(fullName(relocated(imageOf("nginx:1"), "https://inside:5000/k8s/"))).toBe("inside:5000/k8s/library/nginx:1");
});
