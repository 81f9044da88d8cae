// Who is signed in, at which company.
import { call } from "../assets/api.js";
import { bootData } from "../assets/dom.js";
import { useCompany } from "../assets/format.js";

/** @type {{member: import("../assets/types.js").Member | null, company: import("../assets/types.js").Company}} */
export const { member, company } = bootData();

export const isAdmin = member?.role === "admin";
export const isStaff = isAdmin || member?.role === "dispatcher";

useCompany(company);

/** Reads the company again, after its settings or its map have changed. */
export async function refreshCompany() {
  const fresh = await call("GET", "/company");
  // The page may load tiles only from the host that was set when it was served.
  if (fresh.tile_url !== company.tile_url) location.reload();
  useCompany(Object.assign(company, { depot: undefined }, fresh));
}
