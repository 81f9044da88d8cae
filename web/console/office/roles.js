// What each role is called, and what it may do.
import { h } from "../../assets/dom.js";
import { field, select } from "../../assets/form.js";
import { words } from "../../assets/language.js";

export const roles = words({
  admin: ["Admin", "Administrador", "Quản trị viên"],
  dispatcher: ["Dispatcher", "Coordinador", "Điều phối viên"],
  merchant: ["Merchant", "Comercio", "Cửa hàng"],
  gateway: ["Gateway", "Pasarela", "Cổng vị trí"],
});

const powers = words({
  admin: ["Does everything, including settings, staff and keys.", "Puede hacerlo todo, incluidos los ajustes, el personal y las claves.", "Làm được mọi việc, kể cả cài đặt, nhân viên và khóa."],
  dispatcher: ["Runs orders, drivers and photos, but not the settings.", "Gestiona pedidos, repartidores y fotos, pero no los ajustes.", "Quản lý đơn hàng, tài xế và ảnh, nhưng không đổi được cài đặt."],
  merchant: ["Creates, reads, edits and cancels its own orders.", "Crea, consulta, edita y cancela sus propios pedidos.", "Tạo, xem, sửa và hủy đơn của chính mình."],
  gateway: ["Reports any driver's position, and nothing else.", "Envía la posición de cualquier repartidor, y nada más.", "Chỉ gửi vị trí của các tài xế, không làm gì khác."],
});

export const roleWords = words({ role: ["Role", "Rol", "Vai trò"] });

/** @typedef {keyof typeof roles} Role */

/**
 * @param {Role[]} choices
 * @param {Role} chosen
 * @param {(role: Role) => void} [onChoice]
 */
export function roleField(choices, chosen, onChoice) {
  const control = select("role", Object.fromEntries(choices.map((role) => [role, roles[role]])), chosen);
  const hint = h("span", null, powers[chosen]);
  control.onchange = () => {
    const role = choices[control.selectedIndex];
    hint.textContent = powers[role];
    onChoice?.(role);
  };
  return field(roleWords.role, control, hint);
}
