const { configs } = require("@eslint/js");

module.exports = [
  configs.recommended,
  // The compiler finds undefined names, and knows those of Node.
  { rules: { "no-undef": "off", eqeqeq: ["error", "smart"], "prefer-const": "error" } },
];
