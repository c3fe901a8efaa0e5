import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["tests/**", "benches/**"], languageOptions: { globals: globals.node } },
];
