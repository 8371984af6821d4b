module.exports = {
  loop(left) {
    for (;;) {
      try {
        if (left-- === 0) break;
      } catch {}
    }
  },
  recurse: (depth) => {
    if (depth === 0) return "end";
    return module.exports.recurse(depth - 1);
  },
  crash(isSafe) {
    if (isSafe) return;
    process.exit(9);
  },
  hog(kept) {
    if (kept.length === 0) return;
    for (;;) kept.push(Buffer.alloc(1 << 24, 1));
  },
};
