import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["www/pkg", "dist", "target", "test-results"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.serviceworker } } },
  {
    // boot.js admits browsers of 2023. tsc knows the language of that year, but not which web APIs came later.
    files: ["www/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        { object: "AbortSignal", property: "any" },
        { object: "URL", property: "parse" },
        { object: "URL", property: "canParse" },
        { property: "checkVisibility" },
      ],
    },
  },
  {
    files: ["*.config.js", "tests/**", "benches/**", "scripts/**"],
    languageOptions: { globals: globals.node },
  },
];
