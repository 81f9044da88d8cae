// What an order is to carry, and in which vehicles and with what proof: the form's fields, and their words.
import { h } from "../../assets/dom.js";
import { checkbox, field, select } from "../../assets/form.js";
import { locale, words } from "../../assets/language.js";
import { proofs, vehicles } from "../../assets/vocabulary.js";

/** @import { Proof, Vehicle } from "../../assets/types.js" */

export const t = words({
  vehicles: ["Vehicle", "Vehículo", "Loại xe"],
  size: ["Size", "Tamaño", "Kích cỡ"],
  price: ["Price", "Precio", "Giá cước"],
  weight: ["Weight", "Peso", "Khối lượng"],
  proof: ["Proof required", "Prueba exigida", "Bằng chứng bắt buộc"],
});

export const sizes = words({
  small: ["Small", "Pequeño", "Nhỏ"],
  medium: ["Medium", "Mediano", "Vừa"],
  large: ["Large", "Grande", "Lớn"],
});

/** By the vehicles that each allows, in the vocabulary's order. */
const VEHICLE_CHOICES = words({
  "": ["Any", "Cualquiera", "Bất kỳ"],
  "foot,bicycle": ["On foot or by bicycle", "A pie o en bicicleta", "Đi bộ hoặc xe đạp"],
  "moped,car,van": ["Any motor vehicle", "Cualquiera con motor", "Xe có động cơ"],
  "car,van": ["Car or van", "Coche o furgoneta", "Ô tô hoặc xe tải nhỏ"],
  van: ["Van only", "Solo furgoneta", "Chỉ xe tải nhỏ"],
});

/** @param {Vehicle[]} allowed */
const choiceOf = (allowed) => Object.keys(vehicles).filter((name) => allowed.some((vehicle) => vehicle === name)).join();

/** @param {Vehicle[]} allowed */
export function vehiclesText(allowed) {
  /** @type {Record<string, string | undefined>} */
  const named = VEHICLE_CHOICES;
  return named[choiceOf(allowed)] ?? new Intl.ListFormat(locale, { type: "disjunction" }).format(allowed.map((vehicle, i) => (i ? vehicles[vehicle].toLocaleLowerCase(locale) : vehicles[vehicle])));
}

/**
 * A list that came by the API and is none of the usual ones is a choice too, so that an edit keeps it.
 * @param {Vehicle[]} [allowed]
 */
export function vehiclesField(allowed = []) {
  return field(t.vehicles, select("vehicles", { ...VEHICLE_CHOICES, [choiceOf(allowed)]: vehiclesText(allowed) }, choiceOf(allowed)));
}

/** @param {Record<string, string>} values */
export const readVehicles = (values) => values.vehicles.split(",").filter(Boolean);

const PROOFS = /** @type {Proof[]} */ (Object.keys(proofs));

/** @param {Proof[]} [required] */
export function proofField(required = []) {
  return h("fieldset", { class: "proofs" }, h("legend", null, t.proof), PROOFS.map((kind) => checkbox(`proof.${kind}`, proofs[kind], required.includes(kind))));
}

/** @param {Record<string, string>} values */
export const readProof = (values) => PROOFS.filter((kind) => values[`proof.${kind}`]);
