// Notes and vibration, for someone whose eyes are on a parcel or on the road.

/** @type {AudioContext | undefined} */
let audio;

// Browsers let a page make a sound only after a tap or a key, and suspend it again in the background.
for (const type of ["click", "keydown"]) addEventListener(type, () => navigator.userActivation?.hasBeenActive !== false && (audio ??= new AudioContext()).resume().catch(() => {}), true);

/**
 * @param {number[]} notes In hertz.
 * @param {number[]} buzz
 * @param {OscillatorType} [type]
 */
export function play(notes, buzz, type = "triangle") {
  if (!audio) return;
  navigator.vibrate?.(buzz);
  if (audio.state !== "running") return void audio.resume().catch(() => {});
  for (const [i, frequency] of notes.entries()) {
    const start = audio.currentTime + i * 0.16;
    const [tone, volume] = [new OscillatorNode(audio, { frequency, type }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.7, start).exponentialRampToValueAtTime(0.001, start + 0.5);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.5);
  }
}

/** One high note, two level ones, a rising three, and a low rasp. */
export const sounds = {
  right: () => play([1760], [60]),
  repeat: () => play([880, 880], [60, 90, 60]),
  aside: () => play([659, 988, 1319], [60, 90, 60, 90, 250]),
  wrong: () => play([196, 147, 147], [450, 100, 450], "sawtooth"),
};
