import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2023, globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-multi-assign": "error",
      "no-nested-ternary": "error",
      "no-return-assign": "error",
      "no-sequences": "error",
      "no-var": "error",
      "no-void": "error",
      "prefer-const": "error",
      // A name that lost its import would otherwise pass for one of the window's.
      "no-restricted-globals": ["error", "close", "event", "find", "length", "name", "open", "parent", "status", "top"],
    },
  },
  {
    files: ["assets/web/**/*.js"],
    languageOptions: { globals: { Plotly: "readonly", vis: "readonly" } }, // see assets/web/libraries.d.ts
  },
  { files: ["tests/browser/settling.js"], languageOptions: { sourceType: "script" } },
];
