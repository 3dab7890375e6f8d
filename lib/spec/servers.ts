// The servers that nodes fetch from: proxies, mirrors and registries.

const HOST = String.raw`[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:\d{1,5})?`;

/** A registry as an image's name gives it. */
export const REGISTRY_HOST = new RegExp(`^${HOST}$`);

/** Holds no credentials, since it stands in the state. */
export const SERVER_URL = new RegExp(String.raw`^https?://${HOST}(/(?!\.\.?(/|$))[\w.~-]+)*/?$`, "i");

export const PROXY_URL = new RegExp(`^https?://${HOST}/?$`, "i");

/** A name, a domain, an address or a range, perhaps with a port. */
export const NO_PROXY_ENTRY = /^\.?\w[\w.-]*(:\d+|\/\d+)?$/;

/** Basic authentication ends the name at the first colon. */
export const USER_NAME = /^[^:\p{Control}]+$/u;

export const LOOPBACK_NAMES = ["localhost", "127.0.0.1"];

/** A machine's identity comes from there, and a proxy would answer with its own. */
export const CLOUD_METADATA = ["169.254.169.254", "metadata.google.internal"];
