import { defineConfig } from "vite";

export default defineConfig({
  root: "www",
  base: "./",
  build: { target: "es2023", modulePreload: false },
});
