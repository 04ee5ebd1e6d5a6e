import js from "@eslint/js";
import globals from "globals";

export default [
  // Fixtures other than the sample app misbehave on purpose.
  { ignores: ["**/vendor/", "target/", "audit/", "fixtures/*", "!fixtures/demo/", "!fixtures/provider/", "!fixtures/servers/"] },
  js.configs.recommended,
  {
    files: ["fixtures/provider/*.js", "fixtures/servers/**/*.js"],
    languageOptions: { globals: globals.node, parserOptions: { ecmaFeatures: { jsx: true } } },
    // ESLint does not see that JSX uses a component.
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^[A-Z]" }] },
  },
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
  {
    // These files are joined into one scope. Only tsc sees all of them, so it checks the names.
    files: ["src/**/*.js"],
    ignores: ["src/web/app/**", "src/extension/app/**"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  { files: ["src/extension/app/**"], languageOptions: { globals: globals.webextensions } },
  { files: ["tests/**/*.mjs", "benches/*.mjs"], languageOptions: { globals: globals.node } },
];
