import { Document, visit } from "yaml";

const FLOW_WIDTH = 100;

/** The document, its map and a pair stand above a top-level value. */
const TOP_LEVEL_DEPTH = 3;

/** YAML in which a short collection takes one line, and text with line breaks stands as it is. */
export function compactYaml(value: unknown): string {
  const document = new Document(value, { sortMapEntries: true, aliasDuplicateObjects: false });
  visit(document, {
    Collection: (_key, node, path) => {
      const json = JSON.stringify(node);
      node.flow =
        path.length > TOP_LEVEL_DEPTH && json.replaceAll('"', "").length <= FLOW_WIDTH && !json.includes("\\n");
      return node.flow ? visit.SKIP : undefined;
    },
  });
  return document.toString({ lineWidth: 0, blockQuote: "literal", flowCollectionPadding: false });
}
