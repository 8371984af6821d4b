//! `sneakpath learn`.

mod class;
mod machines;
mod real_systems;
mod servers;

use crate::sandbox::Sandbox;

/// A lock that opens on `a, a, b`, behind an adapter that logs each request. `ODDITY` is a hook.
const LOCK: &str = r#"import json, os, random, sys, time
log = open("requests.log", "a", buffering=1)
for line in sys.stdin:
    request, reply = json.loads(line), {"protocol": 1}
    name = request.get("input")
    log.write((name or request["op"]) + "\n")
    if request["op"] == "reset":
        held = 0
    elif name:
        reply = {"outputs": ["open" if name == "b" and held == 2 else "no"]}
        held = min(held + 1, 2) if name == "a" else 0 if name == "b" else held
        ODDITY
    print(json.dumps(reply), flush=True)
"#;

fn lock(oddity: &str) -> Sandbox {
    let config = "command = 'python3 lock.py'\n[learn]\ninputs = ['a', 'b']";
    Sandbox::with(&[("lock.py", &LOCK.replace("ODDITY", oddity)), ("sneakpath.toml", config)])
}
