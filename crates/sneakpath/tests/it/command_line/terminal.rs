use crate::sandbox::{BINARY, DOOR_CLASS, OVERFLOWING, Run, Sandbox};

#[test]
fn every_help_has_an_example() {
    for command in ["", "check", "simulate", "draw", "generate", "test", "score", "harden"] {
        let help = Sandbox::with(&[]).run(&format!("{command} --help")).exits(0);
        help.prints("Example").prints(&format!("\n  sneakpath {command}"));
    }
}

#[test]
fn a_closed_pipe_changes_no_status() {
    let sandbox = Sandbox::with(&[("m.sneak", OVERFLOWING)]);
    for (args, status) in [(&["check"][..], 1), (&["simulate", "up"], 0), (&["score"], 2)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.command(BINARY);
        command.args(args).stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(status));
    }
}

#[test]
fn colour_follows_the_environment() {
    let sandbox = Sandbox::with(&[("m.sneak", OVERFLOWING)]);
    let is_coloured = |variables: &[&str]| {
        let mut command = sandbox.command(BINARY);
        command.arg("check").envs(variables.iter().map(|name| (name, "1")));
        Run::from(command.output().unwrap()).stdout.contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
#[ignore = "needs Python"]
fn control_characters_never_reach_the_terminal() {
    let sandbox = Sandbox::door();
    sandbox.write("door.py", DOOR_CLASS.replace("'closed'", r"'\x1b[2J\x9b\r.'"));
    sandbox.run("test --impl door.py").exits(1).prints(r"got       \u{1b}[2J\u{9b}\r.");
    sandbox.run("simulate door.sneak \x07bell").exits(2).complains(r"\u{7}bell");
}
