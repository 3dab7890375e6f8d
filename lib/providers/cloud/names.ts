import { Fn } from "cdktf";
import { sha256 } from "../../support/digest";

const DIGEST_LENGTH = 8;

/** `name` if it fits, else its start and a digest of the whole, so that names which differ stay different. */
export function boundedName(name: string, maxLength: number): string {
  if (name.length <= maxLength) return name;
  const digest = sha256(name).slice(0, DIGEST_LENGTH);
  return `${name.slice(0, maxLength - DIGEST_LENGTH - 1).replace(/-+$/, "")}-${digest}`;
}

/**
 * A name that another deployment of the same code in the same account does not share.
 * @param suffix eight characters of the cluster's uid, from `uidSuffix`
 */
export function uniqueName(name: string, suffix: string, maxLength: number): string {
  return `${boundedName(name, maxLength - DIGEST_LENGTH - 1)}-${suffix}`;
}

/** Token. */
export function uidSuffix(uid: string): string {
  return Fn.substr(uid, 0, DIGEST_LENGTH);
}
