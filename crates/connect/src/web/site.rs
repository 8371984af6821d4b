//! Where the application comes from.

use std::path::Path;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use sneakpath_process::Environment;

use super::files::FileServer;
use crate::server::Server;
use crate::server::process::Process;
use crate::{Interface, Scheme, Settings, Target};

const NOT_IN_PATH: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'?').add(b'%').add(b'\\');

/// Dropping it stops its server.
pub(super) struct Site {
    pub origin: String,
    /// Where each test starts.
    pub url: String,
    pub process: Option<Process>,
    _files: Option<FileServer>,
}

impl Site {
    pub fn open(
        target: &Target,
        settings: &Settings,
        environment: Environment,
    ) -> Result<Self, String> {
        match target {
            Target::Page(file) => {
                let server = Server::beside_client(settings.clone(), &Interface::default());
                let process = server.map(|it| Process::start(&it, environment)).transpose()?;
                Ok(Self { process, ..Self::of_file(file, settings)? })
            }
            Target::Server(address) if address.scheme != Scheme::Tcp => {
                let server = Server::new(address, settings.clone(), &Interface::default());
                let process = Process::start(&server, environment)?;
                let (origin, url) = (process.address.origin(), process.address.to_string());
                Ok(Self { origin, url, process: Some(process), _files: None })
            }
            _ => Err("a page is named by a URL or an HTML file".to_owned()),
        }
    }

    fn of_file(file: &Path, settings: &Settings) -> Result<Self, String> {
        let real = |path: &Path| {
            let real = settings.folder.join(path).canonicalize();
            real.map_err(|error| format!("cannot read {}: {error}", path.display()))
        };
        let page = real(file)?;
        let root = match &settings.web.root {
            Some(root) => real(root)?,
            None => page.parent().unwrap_or(&page).to_owned(),
        };
        let path = page.strip_prefix(&root).map_err(|_| {
            format!("{} is not inside the `root` of [web], {}", file.display(), root.display())
        })?;
        let path = utf8_percent_encode(&path.to_string_lossy(), NOT_IN_PATH).to_string();
        let files =
            FileServer::start(root).map_err(|error| format!("cannot serve the page: {error}"))?;
        let origin = format!("http://{}", files.address);
        Ok(Self { url: format!("{origin}/{path}"), origin, process: None, _files: Some(files) })
    }
}
