// Reads the server's OpenAPI description.

/** Every call, with its fields and replies, and with each schema's type written out as its `shape`. */
export function operationsOf(api) {
  const resolve = (schema) => (schema.$ref ? api.components.schemas[schema.$ref.split("/").pop()] : schema);

  function shape(reference, indent = "") {
    const schema = resolve(reference);
    if (schema.anyOf) {
      const kinds = schema.anyOf.filter((each) => each.type !== "null");
      return kinds.map((each) => shape(each, indent)).join(" | ");
    }
    if (schema.enum) return schema.enum.join(" | ");
    if (schema.items) return `[${shape(schema.items, indent)}]`;
    if (!schema.properties) return schema.format === "binary" ? "file" : schema.type;
    const lines = Object.entries(schema.properties).map(([name, field]) => {
      const remark = field.description ? `  // ${field.description}` : "";
      return `${indent}  ${name}: ${shape(field, `${indent}  `)}${remark}\n`;
    });
    return `{\n${lines.join("")}${indent}}`;
  }

  function fieldsOf({ requestBody, parameters = [] }) {
    const [body] = Object.values(requestBody?.content ?? {});
    if (!body) return parameters;
    const { properties, required } = resolve(body.schema);
    return Object.entries(properties).map(([name, schema]) => ({ name, schema, required: required.includes(name) }));
  }

  return Object.entries(api.paths).flatMap(([path, methods]) => Object.entries(methods).map(([method, operation]) => ({
    path, method, subject: operation.tags[0], description: operation.description,
    media: Object.keys(operation.requestBody?.content ?? {}),
    saves: "application/octet-stream" in (operation.responses[200]?.content ?? {}),
    fields: fieldsOf(operation).map((field) => ({ ...field, shape: shape(field.schema) })),
    replies: Object.entries(operation.responses).map(([status, { description, content }]) => {
      const schema = content?.["application/json"]?.schema;
      return { status, description, shape: schema && shape(schema) };
    }),
  })));
}
