// Prints the report on each file or link, one a line.

import { openAsBlob } from "node:fs";
import { basename } from "node:path";
import { analyze } from "prowlens";

for (const input of process.argv.slice(2)) {
  const report = await analyze(
    input.includes("://") ? new URL(input) : new File([await openAsBlob(input)], basename(input)),
  );
  console.log(JSON.stringify(report));
}
