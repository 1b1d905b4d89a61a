// Builds the npm package in pkg/, beside its committed manifest.

import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "vite";

await build({
  configFile: false,
  base: "./",
  publicDir: false,
  build: {
    outDir: "pkg",
    emptyOutDir: false,
    target: "es2023",
    license: { fileName: "THIRD-PARTY.md" },
    lib: { entry: { prowlens: "www/src/package/prowlens.ts", element: "www/src/element/index.ts" }, formats: ["es"] },
    rolldownOptions: {
      external: /^node:/,
      output: {
        minify: true,
        chunkFileNames: ({ name }) => (name === "node" ? "node.js" : "engine.js"),
        assetFileNames: "prowlens[extname]",
      },
    },
  },
});

for (const name of ["prowlens.d.ts", "element.d.ts"]) {
  writeFileSync(
    `pkg/${name}`,
    readFileSync(`www/src/package/types/${name}`, "utf8").replaceAll("../../generated/", "./"),
  );
}
copyFileSync("www/src/generated/report.ts", "pkg/report.d.ts");
copyFileSync("LICENSE", "pkg/LICENSE");
