// How the tests and the benchmark start Chromium. Run by itself, it exits with 0 if there is one to start.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";

const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
  process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
);

export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? [...onPath, chromium.executablePath()].find(existsSync),
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  ],
};

if (process.argv[1] === fileURLToPath(import.meta.url)) process.exit(launchOptions.executablePath ? 0 : 1);
