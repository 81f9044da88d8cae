// The connection: agendas come down it and fixes go up. Where a WebSocket cannot be had, each attempt polls instead.
import { Problem } from "../assets/api.js";
import { newsBetween, tell } from "./news.js";
import { owner, recall, request, revoked, tolerate } from "./phone.js";
import { keep, state, update } from "./state.js";

/** @import { Agenda } from "../assets/types.js" */

const PATIENCE_MS = 10_000;
const CHECK_EVERY_MS = 25_000;
const LONGEST_PAUSE_MS = 5000;
const KEY_REVOKED = 1008;

/** @type {WebSocket | undefined} */
let socket;
/** @type {((stored: boolean) => void)[]} Receipts come in the order of the messages. */
let awaited = [];
let failures = 0;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/** @param {Agenda} agenda */
function receive(agenda) {
  /** @type {Agenda | null} Another tab may have heard more than this one. */
  const before = recall("agenda") ?? state.agenda;
  const behind = before ? Date.parse(before.server_time) - Date.parse(agenda.server_time) : 0;
  // An answer by HTTP can be overtaken. Any further behind, and it is the server's clock that was put back.
  if (behind > 0 && behind < 30_000) return update({ line: "online", agenda: before });
  const news = before ? newsBetween(before, agenda) : [];
  state.line = "online";
  keep({ agenda, skew: Date.parse(agenda.server_time) - Date.now() });
  tell(news);
}

export async function refresh() {
  try {
    const agenda = await request("GET", "/drivers/me/agenda");
    if (!agenda.server_time) throw new Problem(0, { code: "offline" }); // a Wi-Fi's sign-in page
    receive(agenda);
  } catch (error) {
    if (socket?.readyState !== WebSocket.OPEN) update({ line: "offline" });
    throw error;
  }
}

/** Does not wait for the closing handshake, which never ends on a dead signal. */
function hangUp() {
  clearTimeout(timer);
  if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
  socket = undefined;
  for (const settle of awaited) settle(false);
  awaited = [];
}

function lost() {
  hangUp();
  refresh().catch(tolerate); // which also tells a refused key from a lost signal
  timer = setTimeout(connect, Math.min(LONGEST_PAUSE_MS, 400 * 2 ** failures++) * (0.5 + Math.random() / 2));
}

function silent() {
  update({ line: "offline" });
  lost();
}

function connect() {
  hangUp();
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/v1/drivers/me/socket`, ["reparto", `bearer.${owner?.token}`]);
  timer = setTimeout(failures ? lost : silent, PATIENCE_MS);
  socket.onclose = ({ code }) => (code === KEY_REVOKED ? revoked() : lost());
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    clearTimeout(timer);
    failures = 0;
    if (message.type === "agenda") receive(message);
    else awaited.shift()?.(message.type === "receipt");
  };
}

/**
 * Sends fixes or a heartbeat.
 * @param {{positions: object[], heartbeat_at?: string}} batch
 * @returns {Promise<boolean>} Whether the server has them.
 */
export function sendBatch(batch) {
  const body = { ...batch, sent_at: new Date().toISOString() };
  if (socket?.readyState !== WebSocket.OPEN) return request("POST", "/positions", body).then((receipt) => "accepted" in receipt, () => false);
  socket.send(JSON.stringify(body));
  return new Promise((resolve) => {
    const deadline = setTimeout(silent, PATIENCE_MS);
    awaited.push((stored) => (clearTimeout(deadline), resolve(stored)));
  });
}

/** A page cannot see the server's pings, so it asks for a receipt to learn whether the socket is alive. */
function check() {
  if (socket?.readyState !== WebSocket.OPEN) return;
  sendBatch({ positions: [] });
  if (state.agenda?.stops.length && !document.hidden) refresh().catch(tolerate); // ETAs are not pushed
}

function readCompany() {
  request("GET", "/company").then((company) => company.timezone && keep({ company }), tolerate);
}

export function openLine() {
  const resume = () => {
    if (document.hidden) return;
    if (socket?.readyState !== WebSocket.CONNECTING) connect();
    readCompany();
  };
  connect();
  readCompany();
  setInterval(check, CHECK_EVERY_MS);
  setInterval(readCompany, 15 * 60_000);
  addEventListener("online", resume);
  addEventListener("offline", silent);
  document.addEventListener("visibilitychange", resume);
}
