// Adding a driver, and changing one.
import { call, randomKey } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { field, form, input, select } from "../../assets/form.js";
import { words } from "../../assets/language.js";
import { dialog } from "../../assets/ui.js";
import { common, vehicles } from "../../assets/vocabulary.js";

/** @import { Driver } from "../../assets/types.js" */

export const driverWords = words({
  add: ["Add a driver", "Añadir repartidor", "Thêm tài xế"],
  edit: ["Edit the driver", "Editar repartidor", "Sửa tài xế"],
  next: ["Add and set up the phone", "Añadir y vincular el móvil", "Thêm và kết nối điện thoại"],
  vehicle: ["Vehicle", "Vehículo", "Phương tiện"],
  capacity: ["Orders at once", "Pedidos a la vez", "Số đơn cùng lúc"],
  firstName: ["Recipients see only the first name.", "Los destinatarios solo ven el nombre de pila.", "Người nhận chỉ thấy tên gọi, không thấy họ tên đầy đủ."],
  load: ["{held} of {capacity}", "{held} de {capacity}", "{held}/{capacity}"],
  lastSeen: ["Last seen", "Última señal", "Tín hiệu cuối"],
  never: ["No signal yet", "Aún sin señal", "Chưa có tín hiệu"],
});
const t = driverWords;

/**
 * @param {Driver | undefined} driver Nothing, to add one.
 * @param {(saved: Driver) => unknown} then
 */
export function driverDialog(driver, then) {
  let attempt = { text: "", key: "" };
  dialog(driver ? t.edit : t.add, (close) => {
    const submit = async (/** @type {Record<string, string>} */ { name, vehicle, capacity }) => {
      const body = { name, vehicle, capacity: Number(capacity) };
      // Sent again after a lost answer, the same driver is added only once.
      if (attempt.text !== JSON.stringify(body)) attempt = { text: JSON.stringify(body), key: randomKey() };
      const saved = await (driver ? call("PATCH", `/drivers/${driver.id}`, body) : call("POST", "/drivers", body, { once: attempt.key }));
      close();
      await then(saved);
    };
    return form(
      { verb: driver ? common.save : t.next, submit, cancel: close },
      field(common.name, input("name", { required: true, maxlength: 200, value: driver?.name ?? "" }), t.firstName),
      h(
        "div",
        { class: "columns" },
        field(t.vehicle, select("vehicle", vehicles, driver?.vehicle ?? "moped")),
        field(t.capacity, input("capacity", { type: "number", required: true, min: 1, max: 1000, value: driver?.capacity ?? 3 })),
      ),
    );
  });
}
