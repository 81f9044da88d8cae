import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["web/assets/vendor/", ".ci/tools/", "data/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      // Users' text must never be read as markup.
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTML"].map((property) => ({ property }))],
    },
  },
  { files: ["web/**"], languageOptions: { globals: globals.browser } },
  { files: ["web/driver/worker/**"], languageOptions: { globals: globals.serviceworker } },
  { files: ["web/browser/**"], languageOptions: { globals: globals.node } },
  { files: ["internal/**"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
];
