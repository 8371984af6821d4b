//! The frameworks that tests are exported for.

pub(super) mod literals;
mod node_test;
mod playwright;

pub(super) use node_test::NODE_TEST;
pub(super) use playwright::PLAYWRIGHT;

/// A relative path as a module's specifier, which is a URL.
pub(super) fn relative_url(path: &str) -> String {
    let path = path.replace('%', "%25").replace('#', "%23").replace('?', "%3F");
    if path.starts_with("../") { path } else { format!("./{path}") }
}
