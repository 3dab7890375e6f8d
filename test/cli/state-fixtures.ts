/** A `terraform_data` as Terraform 1.11 writes it into a state. */
export function resource(name: string, input: unknown, instance: object = {}) {
  const attributes = { id: `${name}-id`, input: { value: input, type: "dynamic" }, triggers_replace: null };
  return { mode: "managed", type: "terraform_data", name, instances: [{ attributes, ...instance }] };
}

export function stateText(...resources: object[]): string {
  return JSON.stringify({ version: 4, resources }, null, 2);
}
