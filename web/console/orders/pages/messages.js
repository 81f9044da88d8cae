// What an order's recipient was sent.

/** @type {(order: {id: string}, signal: AbortSignal) => Promise<HTMLElement | undefined>} */
export default async () => undefined;
