import { ENVIRONMENT_VARIABLE } from "../spec/files";
import type { SecretSpec } from "../spec/schema";
import { shown } from "../support/words";
import { isToken } from "../terraform/text";

export interface SecretReferenceOptions {
  /**
   * Any text. Terraform cannot see the secret, so change this to have a deploy pick up a new value.
   * @default "1"
   */
  readonly version?: string;
}

/** Says where the engine finds a secret when it runs. Neither synth nor Terraform reads the value. */
export class SecretReference {
  /** An environment variable of the process that deploys. */
  static fromEnvironment(name: string, { version = "1" }: SecretReferenceOptions = {}): SecretReference {
    return new SecretReference({ environment: name, version: String(version) });
  }

  /** A file on the computer that deploys, by its path from the project's folder or from `~/`. */
  static fromFile(path: string, { version = "1" }: SecretReferenceOptions = {}): SecretReference {
    return new SecretReference({ file: path, version: String(version) });
  }

  private constructor(
    /** @internal */
    readonly _spec: SecretSpec,
  ) {}

  /** @internal */
  _problems(prop: string): string[] {
    const spec = this._spec;
    if ("file" in spec) return spec.file ? [] : [`${prop} names the file ${shown(spec.file)}. Give a path.`];
    if (isToken(spec.environment) || ENVIRONMENT_VARIABLE.test(spec.environment ?? "")) return [];
    // Not shown, because the likeliest mistake is to pass the secret itself.
    return [`${prop} does not name an environment variable. Give the variable's name, not its value.`];
  }
}
