// Keeps the page current by asking for it again, so that its wording is written once, on the server. It adds only the map.
import { bootData } from "../assets/dom.js";

const container = /** @type {HTMLElement} */ (document.getElementById("map"));

/** @type {Promise<(tracking: any) => void> | undefined} */
let following;

function showDriver() {
  const tracking = bootData();
  container.hidden = !tracking?.driver_position || !container.dataset.map;
  if (!container.hidden) (following ??= import("./follow.js").then(({ follow }) => follow(container))).then((move) => move(tracking), () => (following = undefined));
}

async function refresh() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(10_000) });
  if (response.status >= 500) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const id of ["news", "status"]) {
    const [shown, next] = [document.getElementById(id), fresh.getElementById(id)];
    if (next && !shown?.isEqualNode(next)) shown?.replaceChildren(...next.childNodes);
  }
  showDriver();
}

showDriver();
// The server leaves the data out once nothing more can change.
while (bootData()) {
  await new Promise((resolve) => {
    setTimeout(resolve, bootData().driver_position ? 3000 : 6000);
    document.onvisibilitychange = resolve;
  });
  // Without signal the page stays as it was, and says of when.
  if (!document.hidden) await refresh().catch(() => {});
}
