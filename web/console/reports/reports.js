// The month's end: statements, drivers' work and service rates.
import { words } from "../../assets/language.js";
import { page } from "../router.js";

const t = words({ title: ["Reports", "Informes", "Báo cáo"] });

export default async function reportsPage() {
  return page(t.title, null);
}
