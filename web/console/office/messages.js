// How email and SMS are sent, who gets the alerts, and what has failed.
import { call } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { checkbox, field, form, input, Mistake, select } from "../../assets/form.js";
import { LANGUAGES, wordFor, words } from "../../assets/language.js";
import { badge, button, confirmed, dialog, toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { causeText, kinds, messageRow } from "../orders/pages/messages.js";
import { notice, refreshable, section } from "./parts.js";

/** @import { Child } from "../../assets/dom.js" */
/** @typedef {Record<string, any>} Stored */
/** @typedef {Record<string, string>} Values */

const t = words({
  emailAbout: ["Recipients get their link and updates, and you get the alerts, through your mail provider's SMTP server.", "Los destinatarios reciben su enlace y los avisos, y tú las alertas, a través del servidor SMTP de tu correo.", "Người nhận nhận liên kết và thông báo, còn bạn nhận cảnh báo, qua máy chủ SMTP của bạn."],
  smsAbout: ["Short messages for recipients who have no email, through a provider that charges for each.", "Mensajes breves para los destinatarios sin correo, a través de un proveedor que cobra por cada uno.", "Tin nhắn ngắn cho người nhận không có email, qua nhà cung cấp tính phí từng tin."],
  on: ["On", "Activado", "Đang bật"],
  off: ["Off", "Desactivado", "Đang tắt"],
  setUp: ["Set up", "Configurar", "Thiết lập"],
  turnOff: ["Turn off", "Desactivar", "Tắt"],
  turnOffTitle: ["Turn this off?", "¿Desactivarlo?", "Tắt kênh này?"],
  turnOffText: ["Its settings and password are deleted, and messages that are waiting are not sent.", "Se borran sus ajustes y su contraseña, y no se envían los mensajes en espera.", "Cài đặt và mật khẩu sẽ bị xóa, các tin đang chờ sẽ không được gửi."],
  trial: ["Send a trial", "Enviar una prueba", "Gửi thử"],
  send: ["Send", "Enviar", "Gửi"],
  taken: ["The server took it. Check that it arrives.", "El servidor lo ha aceptado. Comprueba que llega.", "Máy chủ đã nhận. Hãy kiểm tra xem tin có đến không."],
  notSent: ["It was not sent", "No se ha enviado", "Chưa gửi được"],
  host: ["SMTP server", "Servidor SMTP", "Máy chủ SMTP"],
  port: ["Port (optional)", "Puerto (opcional)", "Cổng (không bắt buộc)"],
  security: ["Encryption", "Cifrado", "Mã hóa"],
  none: ["None: anyone on the way can read it", "Ninguno: se puede leer por el camino", "Không: có thể bị đọc trên đường truyền"],
  username: ["User name", "Usuario", "Tên đăng nhập"],
  password: ["Password or token", "Contraseña o token", "Mật khẩu hoặc mã token"],
  from: ["Sender's address", "Dirección del remitente", "Địa chỉ gửi"],
  certificate: ["The server's own certificate (optional)", "Certificado propio del servidor (opcional)", "Chứng chỉ riêng của máy chủ (không bắt buộc)"],
  updates: ["Tell recipients", "Avisar a los destinatarios de", "Báo cho người nhận khi"],
  url: ["Gateway's URL", "URL de la pasarela", "URL của cổng SMS"],
  method: ["Method", "Método", "Phương thức"],
  request: ["Write a name=value on each line. {to} becomes the phone and {text} the message. Once saved, other values show as ********, which keeps them.", "Escribe un nombre=valor en cada línea. {to} será el teléfono y {text} el mensaje. Al guardar, los demás valores se ven como ********, y así se conservan.", "Mỗi dòng một cặp tên=giá trị. {to} là số điện thoại, {text} là nội dung. Sau khi lưu, các giá trị khác hiện là ******** và vẫn được giữ."],
  headers: ["Headers", "Cabeceras", "Header"],
  query: ["Fields in the URL", "Campos en la URL", "Trường trong URL"],
  form: ["Body, as a form", "Cuerpo, como formulario", "Nội dung dạng biểu mẫu"],
  json: ["Or body, as JSON", "O cuerpo, como JSON", "Hoặc nội dung dạng JSON"],
  badLine: ["Write each line as name=value.", "Escribe cada línea como nombre=valor.", "Hãy viết mỗi dòng dạng tên=giá trị."],
  badJSON: ["This is not JSON. Check its quotes and commas.", "No es JSON válido. Revisa las comillas y las comas.", "Đây không phải JSON. Hãy kiểm tra dấu ngoặc kép và dấu phẩy."],
  evenWithEmail: ["Also to those who get an email", "También a quien recibe un correo", "Gửi cả cho người đã nhận email"],
  preferences: ["Language and alerts", "Idioma y alertas", "Ngôn ngữ và cảnh báo"],
  languageHint: ["For alerts, and for recipients whose order names none.", "Para las alertas y los destinatarios cuyo pedido no indica ninguno.", "Dùng cho cảnh báo và cho người nhận mà đơn không ghi ngôn ngữ."],
  countrys: ["The country's", "El del país", "Theo quốc gia"],
  alerts: ["Email me about orders that nobody takes, a photo backlog and low disk", "Avisarme por correo de pedidos que nadie acepta, fotos atascadas y poco disco", "Gửi email khi có đơn không ai nhận, ảnh tồn đọng hoặc ổ đĩa sắp đầy"],
  alertsTo: ["Send alerts to", "Enviar las alertas a", "Gửi cảnh báo đến"],
  alertsToHint: ["Addresses with commas between them. Leave it empty for the admins.", "Direcciones separadas por comas. Déjalo vacío para los administradores.", "Các địa chỉ cách nhau bằng dấu phẩy. Để trống để gửi cho quản trị viên."],
  needsEmail: ["No alert is sent until email is set up.", "No se envía ninguna alerta hasta que configures el correo.", "Chưa thiết lập email thì chưa gửi được cảnh báo."],
  problems: ["Recent failures", "Fallos recientes", "Lỗi gần đây"],
  problemsAbout: ["The latest 20. The log is kept for 30 days.", "Los 20 últimos. El registro se guarda 30 días.", "20 lỗi mới nhất. Nhật ký được lưu 30 ngày."],
  noProblems: ["Nothing has failed.", "No ha fallado nada.", "Chưa có lỗi nào."],
});

const UPDATES = ["on_its_way", "failed", "new_day", "delivered"];

/** @param {...Child} fields */
const columns = (...fields) => h("div", { class: "columns" }, ...fields);

/** @type {(name: string, value?: string, placeholder?: string) => HTMLElement} */
const lines = (name, value = "", placeholder = "") => h("textarea", { name, rows: 3, spellcheck: "false", placeholder }, value);

/** @param {Stored} stored */
const login = ({ username = "", password = "" }) =>
  columns(field(t.username, input("username", { value: username, maxlength: 200 })), field(t.password, input("password", { type: "password", autocomplete: "new-password", value: password })));

/** @type {(chosen: string[], ...more: Child[]) => HTMLElement} */
const updateBoxes = (chosen, ...more) =>
  h("fieldset", { class: "stack tight" }, h("legend", null, h("strong", null, t.updates)), UPDATES.map((kind) => checkbox(kind, wordFor(kinds, kind), chosen.includes(kind))), ...more);

/** @param {Values} values */
const shared = (values) => ({ username: values.username.trim(), password: values.password, updates: UPDATES.filter((kind) => kind in values) });

/** @type {(values: Values, name: string) => Values} */
function pairs(values, name) {
  const pair = (/** @type {string} */ line) => {
    const [, key, value] = line.match(/^([^=]+)=(.*)$/) ?? [];
    if (!key) throw new Mistake(name, t.badLine);
    return [key.trim(), value.trim()];
  };
  return Object.fromEntries(values[name].split(/\r?\n/).filter((line) => line.trim()).map(pair));
}

/** @param {string} text */
function parseJSON(text) {
  try {
    return JSON.parse(text.trim() || "{}");
  } catch {
    throw new Mistake("json", t.badJSON);
  }
}

/** @typedef {{title: string, about: string, where: string, to: [label: string, type: string], fields: (stored: Stored) => Child[], body: (values: Values) => Stored}} Channel */

/** @type {Record<string, Channel>} */
const CHANNELS = {
  email: {
    title: common.email,
    about: t.emailAbout,
    where: "host",
    to: [common.email, "email"],
    fields: (stored) => [
      columns(field(t.host, input("host", { required: true, value: stored.host ?? "", placeholder: "smtp.example.com" })), field(t.from, input("from", { type: "email", required: true, value: stored.from ?? "" }))),
      columns(field(t.security, select("security", { starttls: "STARTTLS (587)", tls: "TLS (465)", none: t.none }, stored.security ?? "starttls")), field(t.port, input("port", { type: "number", min: 1, max: 65535, value: ownPort(stored) }))),
      login(stored),
      field(t.certificate, lines("certificate", stored.certificate, "-----BEGIN CERTIFICATE-----")),
      updateBoxes(stored.updates ?? UPDATES),
    ],
    body: (values) => ({ ...shared(values), host: values.host.trim(), from: values.from, security: values.security, port: Number(values.port) || undefined, certificate: values.certificate.replaceAll("\r", "") }),
  },
  sms: {
    title: "SMS",
    about: t.smsAbout,
    where: "url",
    to: [common.phone, "tel"],
    fields: (stored) => {
      const listed = (/** @type {"headers" | "query" | "form"} */ name, example = "") => field(t[name], lines(name, Object.entries(stored[name] ?? {}).map((pair) => pair.join("=")).join("\n"), example));
      return [
        field(t.url, input("url", { type: "url", required: true, value: stored.url ?? "", placeholder: "https://api.twilio.com/2010-04-01/Accounts/AC…/Messages.json" })),
        field(t.method, select("method", { POST: "POST", PUT: "PUT", GET: "GET" }, stored.method ?? "POST")),
        login(stored),
        h("p", { class: "hint" }, t.request),
        columns(listed("form", stored.url ? "" : "To={to}\nBody={text}\nFrom=+34…"), field(t.json, lines("json", stored.json && JSON.stringify(stored.json, null, 2)))),
        columns(listed("query"), listed("headers")),
        updateBoxes(stored.updates ?? UPDATES.slice(0, 2)),
        checkbox("even_with_email", t.evenWithEmail, Boolean(stored.even_with_email)),
      ];
    },
    body: (values) => ({
      ...shared(values),
      url: values.url,
      method: values.method,
      headers: pairs(values, "headers"),
      query: pairs(values, "query"),
      form: pairs(values, "form"),
      json: parseJSON(values.json),
      even_with_email: "even_with_email" in values,
    }),
  },
};

/**
 * The usual port is left blank, so that it follows a change of encryption.
 * @param {Stored} stored
 */
function ownPort({ port = "", security }) {
  return ["starttls 587", "tls 465", "none 25"].includes(`${security} ${port}`) ? "" : port;
}

/**
 * @param {string} channel
 * @param {() => Promise<void>} refresh
 */
function trial(channel, refresh) {
  const [label, type] = CHANNELS[channel].to;
  const outcome = h("div", { role: "status", class: "office-lines" });
  const submit = async (/** @type {Values} */ { to }) => {
    show(outcome);
    const { state, cause = "" } = await call("POST", "/messaging/trial", { channel, to });
    show(outcome, state === "sent" ? notice("good", "check", t.taken) : notice("bad", "alert", h("strong", null, t.notSent), causeText(cause)));
    await refresh();
  };
  dialog(t.trial, () => form({ verb: t.send, submit }, field(label, input("to", { type, required: true, maxlength: 200 })), outcome));
}

/**
 * @param {string} name
 * @param {Stored | undefined} stored
 * @param {() => Promise<void>} refresh
 */
function channelSection(name, stored, refresh) {
  const { title, about, where, fields, body } = CHANNELS[name];
  const editor = (/** @type {() => void} */ close) => {
    const submit = async (/** @type {Values} */ values) => {
      await call("PUT", `/messaging/${name}`, body(values));
      close();
      toast(common.saved);
      await refresh();
    };
    return form({ verb: common.save, submit, cancel: close }, ...fields(stored ?? {}));
  };
  const turnOff = async () => (await confirmed(t.turnOffTitle, t.turnOffText, t.turnOff)) && call("DELETE", `/messaging/${name}`).then(refresh);
  const edit = button(stored ? common.edit : t.setUp, () => dialog(title, editor, "roomy"), { kind: stored ? "" : "primary" });
  return section(
    { title, text: about, actions: stored ? badge(t.on, "good") : badge(t.off) },
    stored && h("div", { class: "office-lines" }, h("code", null, stored[where]), h("p", { class: "hint" }, stored.updates.map((/** @type {string} */ kind) => wordFor(kinds, kind)).join(" · "))),
    h("div", { class: "row wrap" }, edit, stored && [button(t.trial, () => trial(name, refresh)), button(t.turnOff, turnOff, { kind: "quiet" })]),
  );
}

/** @param {Stored} setup */
function preferences({ language = "", alerts_to: addresses = [], alerts_off: off, email }) {
  const submit = async (/** @type {Values} */ values) => {
    await call("PUT", "/messaging/preferences", { language: values.language || undefined, alerts_to: values.alerts_to.split(/[\s,;]+/).filter(Boolean), alerts_off: !("alerts" in values) });
    toast(common.saved);
  };
  return section(
    { title: t.preferences },
    !email && notice("warn", "bell", t.needsEmail),
    form(
      { verb: common.save, submit },
      field(common.language, select("language", { "": t.countrys, ...LANGUAGES }, language), t.languageHint),
      checkbox("alerts", t.alerts, !off),
      field(t.alertsTo, input("alerts_to", { value: addresses.join(", ") }), t.alertsToHint),
    ),
  );
}

/** @param {AbortSignal} signal */
export default async function messagesTab(signal) {
  const { element } = await refreshable(async (refresh) => {
    const [setup, { items }] = await Promise.all(["/messaging", "/messages?problems=true&limit=20"].map((path) => call("GET", path, undefined, { signal })));
    const failures = items.map((/** @type {import("../orders/pages/messages.js").Message} */ message) => messageRow(message, true));
    return [
      Object.keys(CHANNELS).map((name) => channelSection(name, setup[name], refresh)),
      preferences(setup),
      section({ title: t.problems, text: t.problemsAbout }, failures.length ? h("div", { class: "stack", role: "list" }, failures) : h("p", null, t.noProblems)),
    ];
  });
  element.classList.add("office-narrow");
  return element;
}
