import { isRecord } from "../../../core/util/json.js";

function inner(node: unknown, key: string): unknown {
  return isRecord(node) && Object.hasOwn(node, key) ? node[key] : undefined;
}

/** The part of a tool's schema for the value at a path, where plain properties and items lead to it. */
export function schemaAt(parameters: unknown, path: (string | number)[]): Record<string, unknown> | undefined {
  const schema = path.reduce<unknown>(
    (node, key) => (typeof key === "number" ? inner(node, "items") : inner(inner(node, "properties"), key)),
    parameters,
  );
  return isRecord(schema) ? schema : undefined;
}

/** The same for a path as `parameterName` writes it, such as `passengers[].name`. */
export function schemaNamed(parameters: unknown, name: string | null): Record<string, unknown> | undefined {
  const path = name?.match(/\[\]|[^.[\]]+/g)?.map((key) => (key === "[]" ? 0 : key));
  return path && schemaAt(parameters, path);
}
