// The sound and the buzz that make a driver look at the phone.
import { play } from "../assets/scan-sound.js";
import { state, update } from "./state.js";

addEventListener("click", () => state.sound || update({ sound: true }));

export const ring = () => play([784, 988, 1319, 1568], [300, 120, 300]);
export const ping = () => play([988, 784], [200]);
