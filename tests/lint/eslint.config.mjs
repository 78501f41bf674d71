import js from "@eslint/js";

// tsc knows the browser's globals, and reports unknown names.
export default [js.configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } }];
