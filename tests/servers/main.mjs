// Prints the servers' addresses and the runs as one line of JSON, and serves until standard input ends.
// With --emulator, `storage` is the emulator.

import { histories, runs, startEmulator, startServers } from "./index.mjs";

const { storage, deck } = await startServers();
const emulator = process.argv.includes("--emulator") ? await startEmulator() : null;
console.log(JSON.stringify({ storage: emulator?.origin ?? storage, deck, runs, histories }));
process.stdin.on("end", () => process.exit()).resume();
