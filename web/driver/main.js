import { followCash } from "./cash.js";
import { startWorker } from "./install.js";
import { openLine } from "./line.js";
import { readOutbox } from "./outbox.js";
import { owner } from "./phone.js";
import { startPush } from "./push.js";
import { showEnrolment } from "./screens/enrol.js";
import { showHome } from "./screens/home.js";
import { startSync } from "./sync.js";
import { startTracking } from "./tracking.js";

const code = new URLSearchParams(location.hash.slice(1)).get("code") ?? "";
history.replaceState(null, "", location.pathname); // so that no bookmark holds the code
addEventListener("hashchange", () => location.reload());

startWorker();
await readOutbox();
if (owner?.token && (!code || code === owner.code)) {
  showHome();
  openLine();
  startSync();
  followCash();
  startTracking();
  startPush();
} else {
  showEnrolment(code);
}
