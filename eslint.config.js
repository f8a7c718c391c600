import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["www/pkg", "dist", "target", "test-results"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.serviceworker } } },
  {
    files: ["*.config.js", "tests/**", "benches/**", "scripts/**"],
    languageOptions: { globals: globals.node },
  },
];
