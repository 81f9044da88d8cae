// Shows the JSON Schemas of an OpenAPI document, and makes examples from them.
import { h } from "../../assets/dom.js";
import { locale, words } from "../../assets/language.js";
import { badge } from "../../assets/ui.js";

/** @typedef {Record<string, any>} Schema */
/** @typedef {Record<string, Schema>} Schemas The document's, by name. */

const t = words({
  required: ["required", "obligatorio", "bắt buộc"],
  default: ["default", "por defecto", "mặc định"],
});

/** @param {Schema} schema */
const nameOf = (schema) => schema.$ref?.split("/").pop();

/** @type {(schemas: Schemas, schema: Schema) => Schema} */
const resolve = (schemas, schema) => (schema.$ref ? { ...schemas[nameOf(schema)], ...schema } : schema);

/** @type {(schemas: Schemas, schema: Schema) => Schema} What a list holds, however deep. */
const innermost = (schemas, schema) => (schema.items ? innermost(schemas, schema.items) : resolve(schemas, schema));

/** @type {(schema: Schema) => string} */
export function typeName(schema) {
  const name = (/** @type {string} */ type) => (type === "array" ? `${typeName(schema.items ?? {})}[]` : type === "string" ? (schema.format ?? type) : type);
  return nameOf(schema) ?? [schema.type ?? "any"].flat().map(name).join(" | ");
}

/** @param {Schema} schema */
function limits(schema) {
  const [least, most] = [schema.minimum ?? schema.minLength ?? schema.minItems, schema.maximum ?? schema.maxLength ?? schema.maxItems].map((bound) => bound?.toLocaleString(locale));
  const span = least === undefined ? most !== undefined && `≤ ${most}` : most === undefined ? `≥ ${least}` : `${least} … ${most}`;
  return [(schema.enum ?? schema.items?.enum)?.join(", "), span, "default" in schema && `${t.default}: ${schema.default}`].filter(Boolean).join(" · ");
}

/**
 * One field. Those inside it are built only when it is opened, so a schema may contain itself.
 * @param {Schemas} schemas
 * @param {{name: string, schema: Schema, required?: boolean, description?: string, in?: string}} field
 * @param {boolean} [sent] Whether it is part of a request.
 */
export function fieldItem(schemas, { name, schema, required, description = schema.description, in: place }, sent = true) {
  const head = [
    h("span", { class: "office-field" }, h("code", null, name), h("span", { class: "muted" }, [typeName(schema), place, limits(schema)].filter(Boolean).join(" · ")), sent && required && badge(t.required, "warn")),
    description && h("div", { lang: "en" }, description),
  ];
  if (!innermost(schemas, schema).properties) return h("li", null, head);
  const details = h("details", null, h("summary", null, head));
  details.addEventListener("toggle", () => details.append(fieldList(schemas, schema, sent) || ""), { once: true });
  return h("li", null, details);
}

/**
 * @param {Schemas} schemas
 * @param {Schema} schema
 * @param {boolean} sent
 * @returns {HTMLElement | undefined} Nothing for what has no fields, such as a file.
 */
export function fieldList(schemas, schema, sent) {
  const { properties, required = [] } = innermost(schemas, schema);
  const fields = Object.entries(properties ?? {}).filter(([, field]) => !(sent && field.readOnly));
  if (fields.length === 0) return undefined;
  fields.sort(([a], [b]) => Number(required.includes(b)) - Number(required.includes(a)));
  return h("ul", { class: "office-fields" }, fields.map(([name, field]) => fieldItem(schemas, { name, schema: field, required: required.includes(name) }, sent)));
}

/** Values that say more than their type does, by the field's name. */
const SAMPLES = /** @type {Record<string, unknown>} */ ({
  lat: 37.3891,
  lon: -5.9945,
  pickup: { address: "Calle Sierpes 12", lat: 37.3912, lon: -5.9943 },
  dropoff: { address: "Calle Betis 8", lat: 37.3846, lon: -6.0011 },
  name: "Ana Ruiz",
  email: "ana@example.com",
  version: 1,
  q: "Calle Sierpes 12",
});

/**
 * A small value that fits a schema: its required fields, or else its first.
 * @param {Schemas} schemas
 * @param {Schema} given
 * @param {string} [name]
 * @param {number} [depth]
 * @returns {unknown}
 */
export function example(schemas, given, name = "", depth = 0) {
  const schema = resolve(schemas, given);
  if (Object.hasOwn(SAMPLES, name)) return SAMPLES[name];
  if (depth > 5) return null;
  if (schema.items) return [example(schemas, schema.items, name.replace(/s$/, ""), depth + 1)];
  if (schema.properties) {
    /** @type {string[]} */
    const names = schema.required ?? Object.keys(schema.properties).slice(0, 1);
    return Object.fromEntries(names.map((field) => [field, example(schemas, schema.properties[field], field, depth + 1)]));
  }
  if (schema.format === "date-time") return new Date().toISOString().replace(/\.\d+/, "");
  const byType = /** @type {Record<string, unknown>} */ ({ boolean: true, integer: schema.minimum ?? 1, number: schema.minimum ?? 1, object: {} });
  return schema.default ?? schema.enum?.[0] ?? byType[[schema.type].flat()[0]] ?? name.toUpperCase();
}
