// The browsers in which someone is signed in.
import { all, call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { dateTime } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { badge, button } from "../../assets/ui.js";
import { refreshable, twoLines } from "./parts.js";

/** @typedef {{id: string, member_id: string, browser: string, created_at: string, current: boolean}} Session */

export const sessionWords = words({
  title: ["Sessions", "Sesiones", "Phiên đăng nhập"],
  unknown: ["Unknown browser", "Navegador desconocido", "Trình duyệt không rõ"],
  current: ["This browser", "Este navegador", "Trình duyệt này"],
  since: ["Signed in {time}", "Iniciada el {time}", "Đăng nhập lúc {time}"],
  revoke: ["Revoke", "Revocar", "Thu hồi"],
  none: ["Not signed in anywhere.", "No tiene ninguna sesión abierta.", "Không đăng nhập ở đâu cả."],
});
const t = sessionWords;

// Each claims to be those after it, so the order matters.
const BROWSERS = { Edge: /Edg\w*\//, Opera: /OPR\//, "Cốc Cốc": /coc_coc/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ };
const SYSTEMS = { iPhone: /iPhone/, iPad: /iPad/, Android: /Android/, ChromeOS: /CrOS/, Windows: /Windows/, macOS: /Mac OS/, Linux: /Linux/ };

/** @param {string} agent */
function browserName(agent) {
  const names = [BROWSERS, SYSTEMS].flatMap((known) => Object.entries(known).find(([, sign]) => sign.test(agent))?.[0] ?? []);
  return names.join(" · ") || agent.slice(0, 60) || t.unknown;
}

/**
 * @param {string} memberID
 * @param {AbortSignal} signal
 */
export function sessionList(memberID, signal) {
  return refreshable(async (refresh) => {
    /** @type {Session[]} */
    const sessions = (await all("/sessions", { signal })).filter((session) => session.member_id === memberID);
    sessions.sort((a, b) => Number(b.current) - Number(a.current) || Date.parse(b.created_at) - Date.parse(a.created_at));
    const item = (/** @type {Session} */ { id, browser, created_at: since, current }) =>
      h(
        "li",
        null,
        icon(/Mobile/.test(browser) ? "device" : "person"),
        twoLines(h("strong", null, browserName(browser)), fill(t.since, { time: dateTime(since) })),
        current ? badge(t.current, "good") : button(t.revoke, () => call("DELETE", `/sessions/${id}`).then(refresh), { kind: "small" }),
      );
    return sessions.length ? h("ul", { class: "office-rows" }, sessions.map(item)) : h("p", { class: "muted" }, t.none);
  });
}
