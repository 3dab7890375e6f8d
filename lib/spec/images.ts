export const DOCKER_HUB = "docker.io";

export interface ImageName {
  readonly registry: string;
  readonly path: string;
  readonly tag?: string;
  readonly digest?: string;
}

const REFERENCE =
  /^(?:(localhost(?::\d+)?|[\w-]+(?:\.[\w-]+)+(?::\d+)?|[\w-]+:\d+)\/)?([a-z0-9][a-z0-9._-]*(?:\/[a-z0-9][a-z0-9._-]*)*)(?::(\w[\w.-]*))?(?:@(sha256:[0-9a-f]{64}))?$/;

/** Fills in what a container runtime would: Docker Hub, its `library`, and the tag `latest`. */
export function parseImage(text: string): ImageName | undefined {
  const [, host = DOCKER_HUB, path, tag, digest] = REFERENCE.exec(text) ?? [];
  if (path === undefined) return undefined;
  const registry = host === `index.${DOCKER_HUB}` ? DOCKER_HUB : host;
  return {
    registry,
    path: registry === DOCKER_HUB && !path.includes("/") ? `library/${path}` : path,
    tag: tag ?? (digest ? undefined : "latest"),
    digest,
  };
}

/** For a name that has been checked. */
export function imageOf(text: string): ImageName {
  const image = parseImage(text);
  if (!image) throw new Error(`Not an image: ${text}`);
  return image;
}

export function fullName({ registry, path, tag, digest }: ImageName): string {
  return `${registry}/${path}${tag ? `:${tag}` : ""}${digest ? `@${digest}` : ""}`;
}

/** What containerd and skopeo call it: a digest makes the tag a comment. */
export function pulledName(image: ImageName): string {
  return fullName(image.digest ? { ...image, tag: undefined } : image);
}

/** The same image in the registry at this URL. */
export function relocated(image: ImageName, url: string): ImageName {
  const { host, pathname } = new URL(url);
  return { ...image, registry: host, path: [...pathname.split("/").filter(Boolean), image.path].join("/") };
}
