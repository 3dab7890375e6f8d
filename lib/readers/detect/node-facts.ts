import { isRecord } from "../../support/json";

/** What the rules read of a Node. What it lacks is empty. */
export interface NodeFacts {
  readonly name: string;
  readonly labels: ReadonlyMap<string, string>;
  readonly annotations: ReadonlyMap<string, string>;
  /** Who has written to it, if `metadata.managedFields` was printed. */
  readonly managers: readonly string[];
  readonly providerID: string;
  readonly kubeletVersion: string;
  readonly kernelVersion: string;
  readonly osImage: string;
  readonly systemUUID: string;
}

export type Fields = Readonly<Record<string, unknown>>;

export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

export const textOf = (value: unknown): string => (typeof value === "string" ? value : "");

function mapOf(value: unknown): Map<string, string> {
  return new Map(Object.entries(fieldsOf(value)).map(([key, text]) => [key, textOf(text)]));
}

export function factsOf(node: unknown): NodeFacts {
  const { metadata, spec, status } = fieldsOf(node);
  const { name, labels, annotations, managedFields } = fieldsOf(metadata);
  const info = fieldsOf(fieldsOf(status).nodeInfo);
  return {
    name: textOf(name),
    labels: mapOf(labels),
    annotations: mapOf(annotations),
    managers: Array.isArray(managedFields) ? managedFields.map((entry) => textOf(fieldsOf(entry).manager)) : [],
    providerID: textOf(fieldsOf(spec).providerID),
    kubeletVersion: textOf(info.kubeletVersion),
    kernelVersion: textOf(info.kernelVersion),
    osImage: textOf(info.osImage),
    systemUUID: textOf(info.systemUUID),
  };
}
