// The sound and the buzz that make a driver look at the phone.
import { state, update } from "./state.js";

/** @type {AudioContext | undefined} */
let audio;

// Browsers let a page make a sound only after a tap, and suspend it again in the background.
addEventListener("click", () => {
  (audio ??= new AudioContext()).resume().catch(() => {});
  if (!state.sound) update({ sound: true });
});

/**
 * @param {number[]} notes In hertz.
 * @param {number[]} buzz
 */
function play(notes, buzz) {
  if (!audio) return;
  navigator.vibrate?.(buzz);
  if (audio.state !== "running") return void audio.resume().catch(() => {});
  for (const [i, frequency] of notes.entries()) {
    const start = audio.currentTime + i * 0.16;
    const [tone, volume] = [new OscillatorNode(audio, { frequency, type: "triangle" }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.7, start).exponentialRampToValueAtTime(0.001, start + 0.5);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.5);
  }
}

export const ring = () => play([784, 988, 1319, 1568], [300, 120, 300]);
export const ping = () => play([988, 784], [200]);
