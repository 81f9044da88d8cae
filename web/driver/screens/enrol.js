import { call, randomKey } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { field, form, input } from "../../assets/form.js";
import { fill, words } from "../../assets/language.js";
import { copyable, languageSwitch } from "../../assets/ui.js";
import { waiting } from "../outbox.js";
import { changeOwner, isApple, isInstalled, owner } from "../phone.js";
import { state } from "../state.js";
import { logo, notice } from "./parts.js";

const t = words({
  title: ["Set up this phone", "Configura este teléfono", "Thiết lập điện thoại này"],
  how: [
    "Point the camera at the QR code that the office shows you, or enter its code here.",
    "Apunta con la cámara al código QR que te enseñe la oficina, o escribe aquí su código.",
    "Hãy quét mã QR do văn phòng đưa bằng máy ảnh, hoặc nhập mã vào đây.",
  ],
  code: ["Code", "Código", "Mã"],
  connect: ["Connect", "Conectar", "Kết nối"],
  revoked: ["This phone has been signed out. Ask the office for a new code.", "Se ha cerrado la sesión en este teléfono. Pide otro código a la oficina.", "Điện thoại này đã bị đăng xuất. Hãy xin văn phòng mã mới."],
  replace: ["{name} uses this phone now. A new code signs them out.", "Ahora usa este teléfono {name}. Un código nuevo cerrará su sesión.", "{name} đang dùng điện thoại này. Mã mới sẽ đăng xuất người đó."],
  kept: [
    "{n} unsent item is safe here, and goes when {name} connects again.|{n} unsent items are safe here, and go when {name} connects again.",
    "Hay {n} envío pendiente guardado, que saldrá cuando {name} vuelva a conectarse.|Hay {n} envíos pendientes guardados, que saldrán cuando {name} vuelva a conectarse.",
    "{n} mục chưa gửi vẫn được giữ, và sẽ gửi khi {name} kết nối lại.",
  ],
  iPhone: [
    "On an iPhone, install first: copy the code, tap Share and Add to Home Screen, then paste it in the app. A code works only once.",
    "En un iPhone, instala primero: copia el código, toca Compartir y Añadir a pantalla de inicio, y pégalo en la app. El código solo sirve una vez.",
    "Trên iPhone, hãy cài trước: sao chép mã, chạm Chia sẻ rồi Thêm vào MH chính, sau đó dán mã vào ứng dụng. Mã chỉ dùng được một lần.",
  ],
});

/** @param {string} given The code in the link, if any. */
export function showEnrolment(given) {
  /** @type {Record<string, string>} One for each code, so that a lost answer does not waste it. */
  const keys = {};
  const submit = async (/** @type {Record<string, string>} */ values) => {
    const code = values.code.replace(/^.*code=/, "").replace(/[\s-]/g, ""); // the whole link may be pasted
    const { id, name, token } = await call("POST", "/enrol", { code }, { once: (keys[code] ??= randomKey()), signal: AbortSignal.timeout(15_000) });
    navigator.storage?.persist?.(); // asks the browser never to evict the outbox
    changeOwner({ id, name, token, code });
  };
  const control = input("code", { value: given, required: true, class: "mono", autocapitalize: "characters", autocorrect: "off", spellcheck: "false" });
  const element = form({ verb: t.connect, submit, cancel: owner?.token ? () => location.reload() : undefined }, field(t.code, control));
  // An installed iPhone app shares no storage with Safari, which must therefore leave the code unspent.
  const installFirst = isApple && !isInstalled;
  const unsent = waiting().length;

  document.body.append(h("main", { class: "enrol" },
    h("div", { class: "row" }, logo(), h("strong", { class: "grow clip" }, state.company.name), languageSwitch()),
    h("div", { class: "stack" },
      h("h1", null, t.title),
      h("p", { class: "muted" }, t.how),
      owner && notice("warn", "alert", [owner.token ? fill(t.replace, { name: owner.name }) : t.revoked, " ", unsent > 0 && fill(t.kept, { n: unsent, name: owner.name })]),
      installFirst && [notice("", "device", t.iPhone), given && copyable(t.code, given)]),
    element));
  if (given && !owner?.token && !installFirst) element.requestSubmit();
}
