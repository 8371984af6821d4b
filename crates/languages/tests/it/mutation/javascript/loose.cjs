"use strict"
function isStrict() { "use strict"; return this === undefined }
function twice(flag) {
  if (flag) { var value = 1 }
  var inner
  function inner() {}
  return value
}
exports.kinds = { Plain: function (value) { this.value = value }, isStrict, twice }
