//! A real Slurm in namespaces of its own, whose network is loopback alone.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::sandbox::{Run, Sandbox};

pub struct Cluster {
    /// It ends the cluster when its input closes, so even if the tests are killed.
    keeper: Child,
    pub home: Sandbox,
}

/// Any other user has the right to make namespaces only inside a user namespace.
fn unless_root<'a>(flags: &'a [&'a str]) -> &'a [&'a str] {
    if rustix::process::getuid().is_root() { &[] } else { flags }
}

impl Cluster {
    pub fn start() -> Self {
        let home = Sandbox::with(&[("start.sh", include_str!("slurm_cluster.sh"))]);
        let keeper = (home.command("unshare"))
            .args(unless_root(&["--map-current-user", "--keep-caps"]))
            .args(["--net", "--uts", "--pid", "--mount-proc", "--kill-child", "sh", "start.sh"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(File::create(home.path("log")).unwrap())
            .spawn();
        let mut cluster = Self { keeper: keeper.unwrap(), home };
        let mut line = String::new();
        BufReader::new(cluster.keeper.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let log = cluster.home.read("log");
        assert_eq!(line, "ready\n", "Slurm did not start; see scripts/install-packages\n{log}");
        cluster
    }

    /// A program on the login node.
    pub fn command(&self, program: &str) -> Command {
        let mut command = self.home.command("nsenter");
        // The tests may themselves be a job of some other cluster.
        for (name, _) in std::env::vars_os() {
            if ["SLURM", "SBATCH"].iter().any(|it| name.to_string_lossy().starts_with(it)) {
                command.env_remove(name);
            }
        }
        command.env("SLURM_CONF", self.home.path("slurm.conf"));
        command.args(unless_root(&["--user", "--preserve-credentials"]));
        command.args(["--net", "--uts", &format!("--target={}", self.keeper.id()), program]);
        command
    }

    #[track_caller]
    pub fn shell(&self, line: &str) -> String {
        Run::from(self.command("sh").args(["-c", line]).output().unwrap()).exits(0).stdout
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // This closes its input.
        let _ = self.keeper.wait();
    }
}
