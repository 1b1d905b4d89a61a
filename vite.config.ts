import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

const SERVICE_WORKER = "service-worker.js";

/** Tells the service worker what to keep. Any change to the site changes its text, which makes browsers update it. */
function listFilesForOffline(): Plugin {
  return {
    name: "list-files-for-offline",
    enforce: "post",
    generateBundle(_, bundle) {
      const [worker, page] = [bundle[SERVICE_WORKER], bundle["index.html"]];
      const files = [...Object.keys(bundle).filter((name) => name.startsWith("assets/")), ...readdirSync("www/public")];
      const version = createHash("sha256").update(`${files}${page.source}`).digest("hex").slice(0, 12);
      worker.code = `const SITE=${JSON.stringify({ version, files })};${worker.code}`;
    },
  };
}

/** Gives the element an address that lasts, so that a hosted site also serves dashboards. */
function publishElement(): Plugin {
  return {
    name: "publish-element",
    generateBundle(_, bundle) {
      const { fileName } = Object.values(bundle).find((file) => file.isEntry && file.name === "element");
      this.emitFile({ type: "asset", fileName: "element.js", source: `import "./${fileName}";\n` });
    },
  };
}

export default defineConfig({
  root: "www",
  base: "./",
  plugins: [publishElement(), listFilesForOffline()],
  build: {
    target: "es2023",
    modulePreload: false,
    assetsInlineLimit: 0,
    rolldownOptions: {
      input: {
        site: "www/index.html",
        element: "www/src/element/index.ts",
        "service-worker": "www/src/offline/service-worker.ts",
      },
      output: {
        entryFileNames: ({ name }) => (name === "service-worker" ? SERVICE_WORKER : "assets/[name]-[hash].js"),
      },
    },
  },
});
