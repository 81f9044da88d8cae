import { h, show } from "../../assets/dom.js";
import { icon } from "../../assets/icons.js";
import { words } from "../../assets/language.js";
import { shrink } from "../shrink.js";

const t = words({
  take: ["Take a photo", "Hacer una foto", "Chụp ảnh"],
  again: ["Take it again", "Repetir la foto", "Chụp lại"],
  attached: ["Photo attached", "Foto adjunta", "Đã đính kèm ảnh"],
});

/**
 * A control that opens the camera. The photo is shrunk at once, while the driver fills in the rest.
 * @param {() => void} [taken]
 */
export function camera(taken) {
  /** @type {Promise<Blob> | undefined} */
  let photo;
  const input = h("input", { type: "file", accept: "image/*", capture: "environment", class: "unseen" });
  const face = h("span", null, icon("camera"), t.take);
  input.onchange = async () => {
    const file = input.files?.[0];
    if (!file) return;
    const mine = (photo = shrink(file));
    taken?.();
    const preview = h("img", { alt: t.attached, src: URL.createObjectURL(await mine) });
    const visible = await preview.decode().then(() => true, () => false);
    URL.revokeObjectURL(preview.src);
    if (mine === photo) show(face, visible ? preview : [icon("check"), t.attached], h("span", { class: "retake" }, icon("camera"), t.again));
  };
  return { element: h("label", { class: "camera" }, input, face), open: () => input.click(), photo: () => photo };
}
