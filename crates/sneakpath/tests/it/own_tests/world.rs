//! Each mutant meets the project as it was, and cannot change the user's files.

use std::process::Stdio;
use std::time::Duration;

use sneakpath_process::os;

use super::{c_project, score, score_fast, tally};
use crate::sandbox::{BINARY, DOOR, DOOR_CLASS, Sandbox};

/// The project of [`c_project`] in the folder `project`, with room around it.
fn nested(script: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[("store/kept", "kept\n")]);
    sandbox.copy(&c_project(script).path(""), "project/");
    sandbox
}

#[test]
fn what_a_mutant_does_to_files_is_gone_before_the_next() {
    let sandbox = c_project(
        "set -e; [ $(cat data/a data/inner/b link) = abb ] && [ ! -e made ] && [ ! -e ../made ] && [ -x data/a ] \
         && [ -z \"$(ls \"$TMPDIR\")\" ] || exit 1
         ./fee; printf x >data/a; chmod 0 data/a; rm -r data/inner link; mkdir made ../made; touch made/x \"$TMPDIR/x\"; chmod 0 made",
    );
    sandbox.write("data/a", "a");
    sandbox.write("data/inner/b", "b");
    sandbox.shell("chmod +x data/a && ln -s data/inner/b link").exits(0);
    assert_eq!(tally(&score_fast(&sandbox, "--jobs 1")), (0, 4));
}

#[test]
fn workers_share_no_file_and_no_lock_outside_makes_a_kill() {
    let lock = Sandbox::with(&[]);
    let in_copy = c_project("./fee; mkdir held && sleep 0.1 && rmdir held");
    let outside =
        c_project(&format!("./fee; cd {:?}; mkdir held && sleep 0.2 && rmdir held", lock.path("")));
    outside.edit("sneakpath.toml", "mutate", &format!("writable = {:?}\nmutate", lock.path("")));
    for sandbox in [in_copy, outside] {
        assert_eq!(tally(&score_fast(&sandbox, "--jobs 4")), (0, 4));
    }
}

#[test]
fn a_link_out_of_the_project_leads_to_a_copy() {
    let sandbox =
        nested("touch data/new && [ -f data/kept ] && { [ $(./fee) = 15 ] || rm data/kept; }");
    sandbox.shell("ln -s \"$PWD/store\" project/data").exits(0);
    assert_eq!(tally(&score_fast(&sandbox, "project")), (0, 4));
    assert_eq!(sandbox.shell("ls store").stdout, "kept\n");
}

#[test]
fn a_change_behind_a_link_is_no_stale_result() {
    let sandbox = nested("[ $(./fee) = 15 ] || [ ! -s data/kept ]");
    sandbox.shell("ln -s ../store project/data").exits(0);
    assert_eq!(tally(&score_fast(&sandbox, "project")), (4, 4));
    sandbox.write("store/kept", "");
    let scores = score_fast(&sandbox, "project");
    assert_eq!((tally(&scores), &scores["reused_cells"]), ((0, 4), &0.into()));
}

#[test]
fn what_lies_around_the_project_can_be_read_but_not_written() {
    assert!(os::can_confine(), "this kernel has no Landlock");
    let sandbox =
        nested("grep -q kept ../store/kept && { [ $(./fee) = 15 ] || rm ../store/kept; }");
    assert_eq!(tally(&score_fast(&sandbox, "project")), (4, 4));
    assert_eq!(sandbox.read("store/kept"), "kept\n");
}

#[test]
fn tests_that_need_to_write_elsewhere_are_told_the_setting() {
    let sandbox = nested("[ $(./fee) = 15 ] && touch ../store/log");
    sandbox.run("score project").exits(1).complains("`writable = [");
    sandbox.edit("project/sneakpath.toml", "mutate", "writable = ['../store']\nmutate");
    assert_eq!(tally(&score_fast(&sandbox, "project")), (4, 4));
}

#[test]
#[ignore = "needs Python"]
fn a_model_s_tests_use_paths_outside_the_project_but_cannot_write_there() {
    let tidy = "import os, limits\ndef tidy(is_wanted):\n    if is_wanted:\n        os.remove('../common/limits.py')\n";
    let class = DOOR_CLASS.replace("self.is_open = True", "tidy(False); self.is_open = True");
    let sandbox = Sandbox::with(&[
        ("common/limits.py", ""),
        ("app/door.sneak", DOOR),
        ("app/door.py", &format!("{tidy}{class}")),
        (
            "app/sneakpath.toml",
            "model = 'door.sneak'\nimpl = 'door.py'\n[python]\npaths = ['../common']\n",
        ),
    ]);
    let reused =
        || score(&sandbox, "app --mutate --operators coi")["reused_cells"].as_u64().unwrap();
    assert_eq!(reused(), 0);
    assert!(sandbox.path("common/limits.py").exists() && reused() > 0);
    sandbox.write("common/limits.py", "SIZE = 3");
    assert_eq!(reused(), 0);
}

#[test]
fn an_interrupted_run_leaves_no_folder_behind() {
    let temporary = Sandbox::with(&[]);
    let sandbox = c_project("./fee; touch \"$TMPDIR/started\"; sleep 60");
    let mut command = sandbox.command(BINARY);
    command.arg("score").env("TMPDIR", temporary.path("")).stdout(Stdio::null());
    let mut run = command.spawn().unwrap();
    while temporary.shell("ls */tmp/started").status != Some(0) {
        assert_eq!(run.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(10));
    }
    sandbox.shell(&format!("kill -INT {}", run.id())).exits(0);
    assert_eq!(run.wait().unwrap().code(), Some(130));
    assert_eq!(temporary.shell("ls -A").stdout, "");
}

#[test]
fn a_daemon_that_a_test_leaves_is_ended_before_the_next_run() {
    let lock = Sandbox::with(&[("lock", "")]);
    let path = lock.path("lock");
    let sandbox = c_project(&format!("./fee; exec 3<{path:?}; flock -w 2 3 && setsid -f sleep 60"));
    assert_eq!(tally(&score_fast(&sandbox, "--isolate --jobs 1")), (0, 4));
    lock.shell("flock -w 2 lock true").exits(0);
}

#[test]
fn the_user_s_own_cache_is_no_tool_s() {
    let sandbox = nested("[ $(./fee) = 15 ] || rm \"$XDG_CACHE_HOME/kept\"");
    sandbox.shell("XDG_CACHE_HOME=$PWD/store sneakpath score project").exits(0);
    assert_eq!(sandbox.read("store/kept"), "kept\n");
}
