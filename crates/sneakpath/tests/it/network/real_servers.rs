//! The examples that test a server with nothing but `sneakpath.toml`.

use crate::sandbox::{Sandbox, failing_inputs};

#[test]
#[ignore = "needs Redis"]
fn redis_passes_with_two_clients_but_not_where_they_share_a_connection() {
    let sandbox = Sandbox::example("redis");
    sandbox.run("test --effort 0").exits(0);
    sandbox.edit(
        "sneakpath.toml",
        "watch = \"WATCH key\"",
        "watch = { send = 'WATCH key', client = 'Bob' }",
    );
    sandbox.edit("redis.sneak", "scenario \"expiry", "# scenario \"expiry");
    sandbox.run("test --criterion scenarios").exits(1).prints("received  [Ann] *");
}

#[test]
#[ignore = "needs Mosquitto"]
fn mosquitto_passes_and_a_message_at_the_other_client_is_seen() {
    let sandbox = Sandbox::example("mqtt");
    sandbox.run("test --effort 0").exits(0);
    sandbox.edit(
        "mqtt.sneak",
        "{ emit delivered(to, topic, payload, false) }",
        "{ if to == c { emit delivered(to, topic, payload, false) } }",
    );
    sandbox.edit("mqtt.sneak", "initial Up", "initial Up\nscenario s = subscribe(Bob, \"home/#\"), publish(Ann, \"home/lamp\", 1, false)");
    let run = sandbox.run("test --criterion scenarios").exits(1);
    run.prints("got       acknowledged(").prints("), delivered(").prints("] 30 0c 00 09 'home/");
}

#[test]
#[ignore = "needs tftpd-hpa, and root for its chroot"]
fn tftpd_hpa_passes_but_sends_a_stranger_no_error() {
    let sandbox = Sandbox::example("tftp_udp");
    sandbox.run("test --effort 0").exits(0);
    let whole = Sandbox::example("tftp").read("tftp.sneak");
    sandbox.write("tftp_udp.sneak", whole + "scenario s = rrq(\"motd\"), stray");
    sandbox.run("test --criterion scenarios").exits(1).prints("sent      [stranger] 00 04 00 01");
}

#[test]
#[ignore = "needs Python"]
fn the_todo_api_passes_but_not_with_an_id_that_is_used_again() {
    let sandbox = Sandbox::example("todo_api");
    sandbox.run("test --effort 0").exits(0);
    sandbox.edit("server.py", "next(ids)", "len(todos) + 1");
    let verdicts = sandbox.run("test --json --junit junit.xml").exits(1).json();
    assert_eq!(failing_inputs(&verdicts)[0], "create remove create");
    let exchange = &verdicts["failures"][0]["exchange"];
    assert_eq!(exchange[0]["text"], "POST /todos\nauthorization: ...");
    assert!(exchange[1]["text"].as_str().unwrap().ends_with(r#"{"id": 1}"#), "{exchange}");
    assert!(!sandbox.read("junit.xml").contains("POST"));
}
