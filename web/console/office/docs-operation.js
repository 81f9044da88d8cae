// One operation of the API: who may call it, what it takes and gives, and a command to try.
import { h } from "../../assets/dom.js";
import { words } from "../../assets/language.js";
import { badge, button, toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { example, fieldItem, fieldList, typeName } from "./docs-schema.js";

/** @import { Schema, Schemas } from "./docs-schema.js" */
/** @typedef {Record<string, {schema?: Schema}>} Content By media type. */

/**
 * @typedef {object} Operation
 * @property {string} method
 * @property {string} path
 * @property {string} operationId
 * @property {string} summary
 * @property {string} [description]
 * @property {string[]} [tags]
 * @property {unknown[]} [security]
 * @property {{name: string, in: string, required?: boolean, description?: string, schema: Schema}[]} [parameters]
 * @property {{required?: boolean, content: Content}} [requestBody]
 * @property {Record<string, {description: string, content?: Content}>} responses
 */

const t = words({
  roles: ["Roles", "Roles", "Vai trò"],
  anyone: ["needs no key", "no necesita clave", "không cần khóa"],
  parameters: ["Parameters", "Parámetros", "Tham số"],
  body: ["Body", "Cuerpo", "Nội dung gửi"],
  answer: ["Answer", "Respuesta", "Phản hồi"],
  example: ["Example", "Ejemplo", "Ví dụ"],
});

const TONES = /** @type {Record<string, string>} */ ({ GET: "accepted", POST: "good", PUT: "warn", PATCH: "warn", DELETE: "bad" });
const ROLES = /Roles: \[(.*?)\]\.?/;

/** @type {Record<string, object | undefined>} For bodies in which every field is optional. */
const BODIES = {
  "post-positions": { positions: [{ lat: 37.3891, lon: -5.9945, recorded_at: new Date().toISOString() }] },
  "change-settings": { offer_ttl_s: 45 },
};

/**
 * @param {Schemas} schemas
 * @param {Operation} operation
 */
function curl(schemas, { method, path, operationId, security, parameters = [], requestBody }) {
  const sample = (/** @type {{name: string, schema: Schema}} */ { name, schema }) => (schema.description === "LAT,LON" ? "LAT,LON" : String(example(schemas, schema, name)).replaceAll(" ", "+"));
  const query = parameters.filter((parameter) => parameter.in === "query" && parameter.required).map((parameter) => `${parameter.name}=${sample(parameter)}`);
  const url = location.origin + path.replace(/\{(\w+)\}/g, (_, name) => name.toUpperCase()) + (query.length ? `?${query.join("&")}` : "");
  const json = requestBody?.content["application/json"]?.schema;
  const body = json && requestBody.required && (BODIES[operationId] ?? example(schemas, json));
  return [
    `curl ${method === "GET" ? "" : `-X ${method} `}'${url}'`,
    security && `-H "Authorization: Bearer $KEY"`,
    body && `-H 'Content-Type: application/json'`,
    body && `-d '${JSON.stringify(body, null, 2).replaceAll("\n", "\n  ")}'`,
    requestBody && !json && "--data-binary @FILE",
  ].filter(Boolean).join(" \\\n  ");
}

/**
 * @param {Schemas} schemas
 * @param {string} title
 * @param {Content | undefined} content
 * @param {boolean} sent
 * @param {string} [remark]
 */
function payload(schemas, title, content = {}, sent, remark) {
  const schema = Object.values(content).find((media) => media.schema?.$ref)?.schema;
  const kinds = [schema && typeName(schema), Object.keys(content).join(", ") || remark].filter(Boolean).join(" · ");
  return h("div", { class: "stack tight" }, h("div", { class: "row wrap" }, h("h3", null, title), h("span", { class: "hint", lang: "en" }, kinds)), schema && fieldList(schemas, schema, sent));
}

/**
 * @param {Schemas} schemas
 * @param {Operation} operation
 */
function particulars(schemas, operation) {
  const { description = "", parameters = [], requestBody, responses } = operation;
  const roles = ROLES.exec(description)?.[1].split(" ") ?? [t.anyone];
  const rest = description.replace(ROLES, "").trim();
  const command = h("pre", { class: "office-code" }, curl(schemas, operation));
  const copy = () => {
    getSelection()?.selectAllChildren(command); // which is all that a page served over plain HTTP may do
    return navigator.clipboard?.writeText(command.textContent ?? "").then(() => toast(common.copied), () => {});
  };
  return h(
    "div",
    { class: "stack" },
    rest && h("p", { lang: "en" }, rest),
    h("div", { class: "row wrap" }, h("h3", null, t.roles), roles.map((role) => badge(role))),
    h("div", { class: "stack tight" }, h("div", { class: "row" }, h("h3", { class: "grow" }, t.example), button(common.copy, copy, { kind: "small quiet", icon: "copy" })), command),
    parameters.length > 0 && h("div", { class: "stack tight" }, h("h3", null, t.parameters), h("ul", { class: "office-fields" }, parameters.map((parameter) => fieldItem(schemas, parameter)))),
    requestBody && payload(schemas, t.body, requestBody.content, true),
    Object.entries(responses).map(([status, answer]) => status !== "default" && payload(schemas, `${t.answer} ${status}`, answer.content, false, answer.description)),
  );
}

/**
 * @param {Schemas} schemas
 * @param {Operation} operation
 */
export function operationItem(schemas, operation) {
  const { method, path, summary, operationId } = operation;
  const head = h("summary", null, badge(method, TONES[method]), h("code", null, path), h("span", { class: "muted", lang: "en" }, summary));
  const details = h("details", { class: "office-operation", id: operationId }, head);
  details.addEventListener("toggle", () => details.append(particulars(schemas, operation)), { once: true });
  details.addEventListener("toggle", () => details.open && history.replaceState(null, "", `#${operationId}`));
  return details;
}
