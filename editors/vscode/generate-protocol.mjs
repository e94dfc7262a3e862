// Writes src/protocol.ts from the protocol's JSON Schema, so that the compiler checks every message.
import { readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const schema = JSON.parse(readFileSync("../../docs/protocol.schema.json", "utf8"));

const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const table = (entries, describe) =>
  object(Object.fromEntries(Object.entries(entries).map(([name, item]) => [name, describe(item)])));

const protocol = object({
  operations: table(schema.operations, ({ params, result }) => object({ params, result })),
  notifications: table(schema.notifications, ({ params }) => params),
  errorCode: { enum: schema.errorCodes },
});
const types = await compile({ ...protocol, $defs: schema.$defs }, "Protocol", {
  additionalProperties: false,
});
writeFileSync(
  "src/protocol.ts",
  `${types}\nexport const PROTOCOL_VERSION = ${schema.protocolVersion};\n`,
);
