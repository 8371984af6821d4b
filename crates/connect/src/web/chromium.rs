//! The browser's process.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use sneakpath_engine::ImplementationError;
use sneakpath_process::{Group, Tail, on_path, os};
use sneakpath_process::{TemporaryFolder, unconfined};

use super::connection::Connection;
use crate::Settings;

const NAMES: [&str; 5] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];
const POLL: Duration = Duration::from_millis(5);

const FLAGS: &[&str] = &[
    "--headless",
    "--remote-debugging-port=0",
    "--remote-debugging-address=127.0.0.1",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    "--use-mock-keychain",
    "--mute-audio",
    "--hide-scrollbars",
    "--lang=en-US",
    "--force-color-profile=srgb",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    // No requests of its own. What is left of them goes to a proxy that is not there, which the
    // tab's own context does not use.
    "--proxy-server=127.0.0.1:0",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-domain-reliability",
    "--disable-client-side-phishing-detection",
    "--disable-field-trial-config",
    "--no-pings",
    // No waits and no limits on pace.
    "--allow-pre-commit-input",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--disable-hang-monitor",
    "--disable-back-forward-cache",
    "--disable-features=PaintHolding,RenderDocument,Translate,MediaRouter,OptimizationHints,\
     AutofillServerCommunication,HttpsUpgrades,NetworkTimeServiceQuerying,Prerender2,\
     DeferRendererTasksAfterInput,SpareRendererForSitePerProcess,WebUIOmniboxPopup,\
     WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton",
];

/// No connection is opened ahead of a navigation, which may yet be refused.
const PREFERENCES: &str = r#"{"net":{"network_prediction_options":2}}"#;

/// Why there is no browser. A `log` is what it wrote to standard error.
#[derive(Debug, thiserror::Error)]
pub(super) enum LaunchError {
    #[error(
        "there is no Chromium on PATH: install it (`apt install chromium`), or set `browser` in \
         the [web] table of sneakpath.toml"
    )]
    NotFound,
    #[error("cannot start the browser {}: {error}", .program.display())]
    Spawn { program: PathBuf, error: io::Error },
    #[error("the browser ended as it started ({status}){}", last_lines(.log))]
    Ended { status: ExitStatus, log: Vec<u8> },
    #[error(
        "the browser did not start within {} s (--start-timeout gives it longer){}",
        .allowed.as_secs_f64(),
        last_lines(.log)
    )]
    Late { allowed: Duration, log: Vec<u8> },
}

impl From<LaunchError> for ImplementationError {
    fn from(error: LaunchError) -> Self {
        Self::Harness(error.to_string())
    }
}

fn last_lines(log: &[u8]) -> String {
    let mut tail = Tail::default();
    tail.push(log);
    tail.appended_to(String::new())
}

/// Dropping it ends the browser, and then removes its profile.
pub(super) struct Chromium {
    group: Group,
    profile: TemporaryFolder,
}

impl Chromium {
    pub fn start(settings: &Settings) -> Result<(Self, Connection), LaunchError> {
        let program = program(settings)?;
        tracing::debug!("starting the browser {}", program.display());
        let mut browser =
            Self::spawn(&program).map_err(|error| LaunchError::Spawn { program, error })?;
        let start = Instant::now();
        let deadline = start + settings.greeting_deadline;
        while Instant::now() < deadline {
            let written = fs::read_to_string(browser.profile.path().join("DevToolsActivePort"));
            if let Some((port, path)) = written.unwrap_or_default().split_once('\n')
                && let Ok(port) = port.parse()
                && let Ok(connection) = Connection::open(port, path.trim(), deadline)
            {
                tracing::debug!("the browser answers on port {port} after {:.2?}", start.elapsed());
                return Ok((browser, connection));
            }
            if let Some(status) = browser.group.exit_within(POLL) {
                return Err(LaunchError::Ended { status, log: browser.log() });
            }
        }
        Err(LaunchError::Late { allowed: settings.greeting_deadline, log: browser.log() })
    }

    /// The browser keeps pages from the user's files by itself, and may need root's helper for that.
    fn spawn(program: &Path) -> io::Result<Self> {
        unconfined(|| Self::spawn_with_new_profile(program))
    }

    fn spawn_with_new_profile(program: &Path) -> io::Result<Self> {
        let profile = TemporaryFolder::new()?;
        let folder = profile.path();
        fs::create_dir(folder.join("Default"))?;
        fs::write(folder.join("Default/Preferences"), PREFERENCES)?;
        let log = File::create_new(folder.join("log"))?;
        let group = Group::spawn_writing_to(
            Command::new(program)
                .args(flags(os::is_root()))
                .arg(format!("--user-data-dir={}", folder.display()))
                // Else its crash reports go to the user's home.
                .env("CHROME_CONFIG_HOME", folder)
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(log.try_clone()?),
            &[&log],
        )?;
        Ok(Self { group, profile })
    }

    fn log(&self) -> Vec<u8> {
        fs::read(self.profile.path().join("log")).unwrap_or_default()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        self.group.kill();
        // It keeps these in a temporary folder of its own, which the profile links to.
        if let Ok(socket) = fs::read_link(self.profile.path().join("SingletonSocket")) {
            let _ = fs::remove_file(socket.with_file_name("SingletonCookie"));
            let _ = fs::remove_file(&socket);
            let _ = socket.parent().map(fs::remove_dir);
        }
    }
}

/// Chromium's sandbox refuses root.
fn flags(is_root: bool) -> impl Iterator<Item = &'static str> {
    FLAGS.iter().copied().chain(is_root.then_some("--no-sandbox"))
}

fn program(settings: &Settings) -> Result<PathBuf, LaunchError> {
    match &settings.web.browser {
        Some(path) if path.contains('/') => Ok(settings.folder.join(path)),
        Some(name) => Ok(name.into()),
        None => {
            let found = NAMES.iter().find_map(|name| on_path(name)).ok_or(LaunchError::NotFound)?;
            tracing::debug!("found the browser {} on PATH", found.display());
            Ok(found)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::flags;

    #[test]
    fn only_root_goes_without_the_sandbox() {
        assert!(flags(true).any(|flag| flag == "--no-sandbox"));
        assert!(!flags(false).any(|flag| flag.contains("sandbox")));
    }
}
