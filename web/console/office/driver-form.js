// Adding a driver, and changing one.
import { call, randomKey } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { field, form, input, select } from "../../assets/form.js";
import { fill, words } from "../../assets/language.js";
import { dialog } from "../../assets/ui.js";
import { common, vehicles } from "../../assets/vocabulary.js";
import { readWeight } from "../orders/form.js";

/** @import { Driver } from "../../assets/types.js" */

export const driverWords = words({
  add: ["Add a driver", "Añadir repartidor", "Thêm tài xế"],
  edit: ["Edit the driver", "Editar repartidor", "Sửa tài xế"],
  next: ["Add and set up the phone", "Añadir y vincular el móvil", "Thêm và kết nối điện thoại"],
  vehicle: ["Vehicle", "Vehículo", "Phương tiện"],
  capacity: ["Orders at once", "Pedidos a la vez", "Số đơn cùng lúc"],
  firstName: ["Recipients see only the first name.", "Los destinatarios solo ven el nombre de pila.", "Người nhận chỉ thấy tên gọi, không thấy họ tên đầy đủ."],
  load: ["{held} of {capacity}", "{held} de {capacity}", "{held}/{capacity}"],
  round: ["{held} orders", "{held} pedidos", "{held} đơn"],
  capacityHint: ["Of those offered one by one.", "De los que se ofrecen uno a uno.", "Với đơn được mời từng cái."],
  parcels: ["Parcels in a round", "Bultos por ruta", "Số kiện mỗi tuyến"],
  weight: ["Weight in a round (kg)", "Peso por ruta (kg)", "Khối lượng mỗi tuyến (kg)"],
  usual: ["Usual for the vehicle", "Lo normal del vehículo", "Mức thường của xe"],
  lastSeen: ["Last seen", "Última señal", "Tín hiệu cuối"],
  never: ["No signal yet", "Aún sin señal", "Chưa có tín hiệu"],
});
const t = driverWords;

/** @param {Driver} driver A round may be far above the capacity for single orders. */
export const heldText = ({ held, capacity }) => fill(held > capacity ? t.round : t.load, { held, capacity });

/**
 * @param {Driver | undefined} driver Nothing, to add one.
 * @param {(saved: Driver) => unknown} then
 */
export function driverDialog(driver, then) {
  let attempt = { text: "", key: "" };
  dialog(driver ? t.edit : t.add, (close) => {
    const submit = async (/** @type {Record<string, string>} */ values) => {
      // A limit that was not touched is not sent, so one that is the vehicle's follows the vehicle. Emptied, it is that again.
      const limit = (/** @type {"max_parcels" | "max_weight_g"} */ name, /** @type {number} */ value) => (value === (driver?.[name] ?? 0) ? {} : { [name]: value });
      const body = { name: values.name, vehicle: values.vehicle, capacity: Number(values.capacity), ...limit("max_parcels", Number(values.max_parcels)), ...limit("max_weight_g", readWeight(values, "max_weight_g")) };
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
        field(t.capacity, input("capacity", { type: "number", required: true, min: 1, max: 1000, value: driver?.capacity ?? 3 }), t.capacityHint),
        field(t.parcels, input("max_parcels", { type: "number", min: 1, placeholder: t.usual, value: driver?.max_parcels ?? "" })),
        field(t.weight, input("max_weight_g", { inputmode: "decimal", placeholder: t.usual, value: driver ? driver.max_weight_g / 1000 : "" })),
      ),
    );
  });
}
