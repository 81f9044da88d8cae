// A merchant's own rate card.
import { words } from "../../assets/language.js";
import { section } from "../office/parts.js";

const t = words({ title: ["Rate card", "Tarifa", "Bảng giá"] });

/** @type {(merchant: import("../../assets/types.js").Merchant, signal: AbortSignal) => HTMLElement} */
export default () => section({ title: t.title });
