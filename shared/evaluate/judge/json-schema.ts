import { z } from "zod";
import { oncePer } from "../../core/util/collections.js";
import { isRecord } from "../../core/util/json.js";

type Schema = Record<string, unknown>;

/** In characters: a long sentence. */
const LONGEST_TEXT = 400;

export interface PortableSchema {
  json: Record<string, unknown>;
  text: string;
}

/** The JSON schema that providers are sent. */
export const portableSchemaOf = oncePer((schema: z.ZodType): PortableSchema => {
  const { $schema: _, ...json } = z.toJSONSchema(schema, {
    io: "input",
    override: ({ jsonSchema: node }) => {
      if (node.type === "object") node.additionalProperties = false;
      if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
      if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
    },
  });
  return { json, text: JSON.stringify(json) };
});

/** For servers that refuse `maxItems`. The model is told the bound in words, since its answer is still held to it. */
export function withoutListBounds(schema: Schema): Schema {
  return mapSchema(schema, ({ maxItems, ...node }) =>
    maxItems === undefined ? node : { ...node, description: `${node.description ?? ""} At most ${maxItems}.`.trim() },
  );
}

/** With other bounds on the lists of these names, and one on each text in them. */
export function withTightBounds(schema: Schema, mostItems: Record<string, number> = {}): Schema {
  const boundText = (node: Schema): Schema =>
    node.type === "string" && !node.enum ? { ...node, maxLength: LONGEST_TEXT } : node;
  const properties = Object.entries(isRecord(schema.properties) ? schema.properties : {}).map(([name, node]) => [
    name,
    isRecord(node) && name in mostItems ? { ...mapSchema(node, boundText), maxItems: mostItems[name] } : node,
  ]);
  return { ...schema, properties: Object.fromEntries(properties) };
}

/** A copy in which `change` is applied to the schema and to each schema within it. */
export function mapSchema(schema: Schema, change: (node: Schema) => Schema): Schema {
  const map = (node: unknown): unknown => (isRecord(node) ? mapSchema(node, change) : node);
  const { properties, items, anyOf } = schema;
  return change({
    ...schema,
    ...(isRecord(properties) && {
      properties: Object.fromEntries(Object.entries(properties).map(([name, node]) => [name, map(node)])),
    }),
    ...(isRecord(items) && { items: map(items) }),
    ...(Array.isArray(anyOf) && { anyOf: anyOf.map(map) }),
  });
}
