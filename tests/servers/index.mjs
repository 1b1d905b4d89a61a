// Loopback stand-ins for storage and Prow, each on an origin of its own.

import { startDeck } from "./deck.mjs";
import { startStorage } from "./storage.mjs";

export { filesOf, histories, objects, runs } from "./buckets.mjs";
export { CSRF_TOKEN } from "./deck.mjs";
export { startEmulator } from "./emulator.mjs";
export { INTERVALS, JOURNAL, JUNIT, TEST_LOG } from "./stories.mjs";

/** Gives the origins `storage` and `deck`, and `close`. */
export async function startServers() {
  const [storage, deck] = await Promise.all([startStorage(), startDeck()]);
  return { storage: storage.origin, deck: deck.origin, close: () => Promise.all([storage.close(), deck.close()]) };
}
