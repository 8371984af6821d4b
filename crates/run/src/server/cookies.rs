//! The cookies of one origin. With only one, `Domain` and `Secure` decide nothing.

use cookie::Cookie;
use cookie::time::OffsetDateTime;
use indexmap::IndexMap;

/// Values by path and name.
#[derive(Default)]
pub(super) struct Jar(IndexMap<(String, String), String>);

impl Jar {
    /// Takes a `Set-Cookie` header, from the reply to a request for `path` (RFC 6265, 5.3).
    pub fn store(&mut self, header: &str, path: &str) {
        let Ok(cookie) = Cookie::parse(header) else { return };
        let folder = path.rsplit_once('/').map(|(folder, _)| folder).filter(|it| !it.is_empty());
        let scope = cookie.path().filter(|own| own.starts_with('/')).or(folder).unwrap_or("/");
        let key = (scope.to_owned(), cookie.name().to_owned());
        let has_expired = match cookie.max_age() {
            Some(age) => !age.is_positive(),
            None => cookie.expires_datetime().is_some_and(|end| end <= OffsetDateTime::now_utc()),
        };
        if has_expired {
            self.0.shift_remove(&key);
        } else {
            self.0.insert(key, cookie.value().to_owned());
        }
    }

    /// The `Cookie` header for a request (RFC 6265, 5.4).
    pub fn header(&self, path: &str) -> Option<String> {
        let covers = |scope: &str| {
            path.strip_prefix(scope).is_some_and(|rest| {
                rest.is_empty() || rest.starts_with('/') || scope.ends_with('/')
            })
        };
        let mut cookies: Vec<_> = self.0.iter().filter(|((scope, _), _)| covers(scope)).collect();
        cookies.sort_by_key(|((scope, _), _)| std::cmp::Reverse(scope.len()));
        let pairs: Vec<_> = cookies.iter().map(|((_, name), it)| format!("{name}={it}")).collect();
        (!pairs.is_empty()).then(|| pairs.join("; "))
    }
}
