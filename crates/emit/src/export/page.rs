//! The page that exported tests drive.

use std::path::PathBuf;

use sneakpath_connect::web;
use sneakpath_model::Model;

/// A page, and how the model's inputs and states show on it.
pub struct PageUnderTest<'a> {
    pub model: &'a Model,
    pub web: &'a web::Options,
    pub location: PageLocation,
}

/// Where the tests find the first page.
pub enum PageLocation {
    /// `origin` is `None` if it is known only once a server runs. `path` starts with a slash.
    Served { origin: Option<String>, path: String },
    /// The tests serve the folder `root` themselves. `path` is relative to it.
    File { root: PathBuf, path: PathBuf },
}

impl PageLocation {
    /// For tests that are told where the page is when they run.
    pub fn unknown() -> Self {
        Self::Served { origin: None, path: "/".to_owned() }
    }

    /// `url` ends with `path`.
    pub fn of_url(url: &str, path: &str) -> Self {
        let origin = url.strip_suffix(path).filter(|origin| !origin.ends_with("{port}"));
        let path = format!("/{}", path.strip_prefix('/').unwrap_or(path));
        Self::Served { origin: origin.map(str::to_owned), path }
    }
}
