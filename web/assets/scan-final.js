// When a queue of scans or other reports may stop sending one.

/**
 * A revoked key is no verdict on the item, and nor is a proxy's refusal, which has the code `unavailable`.
 * @param {import("./api.js").Problem} problem
 */
export const isFinal = ({ status, code }) => status >= 400 && status < 500 && status !== 429 && !["in_progress", "unavailable", "unauthenticated"].includes(code);
