// How email and SMS are sent.
import { h } from "../../assets/dom.js";

export default async function messagesTab() {
  return h("div");
}
