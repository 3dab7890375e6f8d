/** Tells a value that Terraform has yet to resolve. Rules skip such values, and see them again once resolved. */
export type IsPending = (value: unknown) => boolean;
