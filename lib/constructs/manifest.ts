import { readFileSync, statSync } from "node:fs";
import type { Construct } from "constructs";
import { checkedObjects, decodeText, parseManifest } from "../spec/manifest";
import { resolveUserPath } from "../support/paths";
import { addAsset, sourceProblems } from "../terraform/assets";
import { isToken } from "../terraform/text";
import { Release, type ReleaseProps } from "./release";

/** Give one of `objects`, `content` and `source`. All stand in the synthesized output, so they must hold no secret. */
export interface ManifestProps extends ReleaseProps {
  /** Kubernetes objects. */
  readonly objects?: Record<string, unknown>[];

  /** YAML with one document or several, or JSON. */
  readonly content?: string;

  /** A file with such content, from the project's folder. */
  readonly source?: string;
}

function textProblems(origin: string, text: string): string[] {
  const { objects, problems } = parseManifest(text);
  // A file that was emptied by mistake would delete all that it held.
  if (objects.length + problems.length === 0)
    return [`${origin} holds no object. To delete them all, remove the Manifest.`];
  return problems.map((problem) => `${origin}: ${problem}`);
}

function contentProblems({ objects, content, source }: ManifestProps): string[] {
  if ([objects, content, source].filter((given) => given !== undefined).length !== 1) {
    return ["a manifest takes exactly one of objects, content and source."];
  }
  if (objects) return isToken(objects) || objects.some(isToken) ? [] : checkedObjects(objects).problems;
  if (source === undefined) return isToken(content) ? [] : textProblems("content", content ?? "");
  const missing = sourceProblems(source);
  if (missing.length > 0) return missing;
  const path = resolveUserPath(source);
  if (statSync(path).isDirectory()) return [`source "${source}" is a folder. Give a file, or use a HelmChart.`];
  return textProblems(`source "${source}"`, decodeText(readFileSync(path)));
}

/** Kubernetes objects. One that leaves the manifest is deleted from the cluster. */
export class Manifest extends Release {
  constructor(scope: Construct, id: string, props: ManifestProps) {
    super(scope, id, props);
    const { objects, content, source } = props;
    const problems = contentProblems(props);
    const asset = source !== undefined && problems.length === 0 ? addAsset(this, source) : undefined;
    this._declare({ manifest: { objects, content, asset } }, problems);
  }
}
