use crate::sandbox::Sandbox;

/// A build that says more than an error has room for, with the cause at its start.
const NOISY_BUILD: &str = "printf 'the cause \\033[2J\\n'; seq 1000 3000; exit 7";

fn with_a_noisy_build() -> Sandbox {
    let sandbox = Sandbox::door();
    sandbox.write("build.sh", NOISY_BUILD);
    sandbox.write("sneakpath.toml", "build = 'sh build.sh'\ncommand = './adapter'");
    sandbox
}

#[test]
fn the_log_shows_what_ran_and_all_that_a_failed_build_said() {
    let run = with_a_noisy_build().run("test --verbose").exits(3);
    let run =
        run.complains("starts: sh build.sh").complains(r"the cause \u{1b}[2J").complains("2000\n");
    assert!(!run.stderr.contains('\x1b'));
}

#[test]
fn there_is_no_log_unless_it_is_asked_for() {
    let run = with_a_noisy_build().run("test").exits(3);
    assert!(!run.stderr.contains("starts:"), "{}", run.stderr);
}

#[test]
fn the_log_leaves_the_results_as_they_are() {
    let sandbox = Sandbox::door();
    let [plain, logged] =
        ["generate --json", "generate --json -v"].map(|it| sandbox.run(it).exits(0));
    assert_eq!(plain.stdout, logged.stdout);
    assert!(plain.stderr.is_empty() && !logged.stderr.is_empty());
}
