// Sends a map file. The upload outlives the page that began it, so the console can be used meanwhile.
import { Problem } from "../../assets/api.js";

/** @typedef {{id: string, state: "pending" | "done" | "failed", progress?: {stage: "reading" | "building", share: number}, cause?: string}} MapImport */
/** @typedef {{share: number, stored: Promise<MapImport | undefined>, cancel: () => void}} Upload Nothing is stored if it is cancelled. */

/** @type {Upload | undefined} */
export let underWay;

addEventListener("beforeunload", (event) => underWay && event.preventDefault());

/**
 * @param {Blob} file
 * @param {string} bbox
 */
export function uploadMap(file, bbox) {
  const request = new XMLHttpRequest(); // fetch tells nothing of an upload's progress
  /** @type {Upload["stored"]} */
  const stored = new Promise((resolve, reject) => {
    request.onload = () => (request.status === 202 ? resolve(request.response) : reject(new Problem(request.status, request.response ?? (request.status === 413 ? { code: "too_large" } : {}))));
    request.onerror = () => reject(new Problem(0, { code: "offline" }));
    request.onabort = () => resolve(undefined);
  });
  const upload = (underWay = { share: 0, stored: stored.finally(() => (underWay = undefined)), cancel: () => request.abort() });
  request.upload.onprogress = ({ loaded, total }) => (upload.share = total ? loaded / total : 0);
  request.responseType = "json";
  request.open("POST", `/v1/map/imports?${new URLSearchParams({ bbox })}`);
  request.setRequestHeader("Content-Type", "application/octet-stream");
  request.send(file);
  return upload;
}
