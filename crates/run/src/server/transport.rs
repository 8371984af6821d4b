//! HTTP requests to one origin. Only this module knows the HTTP library.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};
use ureq::{Agent, Proxy, http};

use super::MOST_REPLY_BYTES;
use super::cookies::Jar;
use super::session::Trouble;
use crate::Address;

const MOST_REDIRECTS: usize = 10;

pub(super) struct Message {
    pub method: String,
    /// From the origin on, with the query.
    pub target: String,
    /// Their names are in lower case.
    pub headers: IndexMap<String, String>,
    pub body: Option<String>,
}

pub(super) struct Response {
    pub status: u16,
    headers: http::HeaderMap,
    pub body: String,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<String> {
        Some(String::from_utf8_lossy(self.headers.get(name)?.as_bytes()).into_owned())
    }
}

pub(super) struct Transport {
    agent: Agent,
    origin: String,
    jar: Jar,
    patience: Duration,
}

impl Transport {
    /// `authorities` is a PEM file of the certificates to trust in place of the usual ones.
    pub fn new(
        address: &Address,
        authorities: Option<&Path>,
        patience: Duration,
    ) -> Result<Self, String> {
        #[allow(deprecated, reason = "the other provider is far slower to build")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(provider)
            .root_certs(authorities.map_or(Ok(RootCerts::WebPki), certificates_in)?);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(Proxy::try_from_env().filter(|_| !address.is_loopback()))
            .http_status_as_error(false)
            .allow_non_standard_methods(true)
            .max_redirects(0)
            // A kept connection that the server drops would fail a test by chance.
            .max_idle_connections(0)
            .user_agent("sneakpath");
        let agent = config.build().new_agent();
        Ok(Self { agent, origin: address.origin(), jar: Jar::default(), patience })
    }

    pub fn fetch(&mut self, mut message: Message, follow: bool) -> Result<Response, Trouble> {
        let deadline = Instant::now() + self.patience;
        for _ in 0..=MOST_REDIRECTS {
            let response = self.send(&message, deadline)?;
            let is_redirect = follow && matches!(response.status, 301..=303 | 307 | 308);
            let location = response.header("location").filter(|_| is_redirect);
            let Some(target) = location.and_then(|it| self.within_origin(&it, &message.target))
            else {
                return Ok(response);
            };
            message.target = target;
            if response.status == 303 || response.status < 303 && message.method == "POST" {
                (message.method, message.body) = ("GET".to_owned(), None);
                message.headers.shift_remove("content-type");
            }
        }
        Err(Trouble::Broken(format!("the server redirected more than {MOST_REDIRECTS} times")))
    }

    /// The target that a `Location` names, unless it lies elsewhere.
    fn within_origin(&self, location: &str, from: &str) -> Option<String> {
        let location = location.split('#').next()?;
        let is_absolute = location.split(['/', '?']).next()?.contains(':');
        if is_absolute || location.starts_with("//") {
            let scheme = if is_absolute { "" } else { self.origin.split("//").next()? };
            let address = Address::read(&format!("{scheme}{location}"))?.ok()?;
            let slash = if address.path.starts_with('/') { "" } else { "/" };
            return (address.origin() == self.origin).then(|| format!("{slash}{}", address.path));
        }
        let path = from.split('?').next()?;
        Some(match location.chars().next() {
            Some('/') => location.to_owned(),
            Some('?') | None => format!("{path}{location}"),
            Some(_) => format!("{}/{location}", path.rsplit_once('/')?.0),
        })
    }

    fn send(&mut self, message: &Message, deadline: Instant) -> Result<Response, Trouble> {
        let Message { method, target, headers, body } = message;
        let path = target.split('?').next().unwrap_or(target);
        let url = format!("{}{target}", self.origin);
        let mut request = http::Request::builder().method(method.as_str()).uri(url);
        if let Some(cookies) = self.jar.header(path).filter(|_| !headers.contains_key("cookie")) {
            request = request.header("cookie", cookies.as_bytes());
        }
        request = headers
            .iter()
            .fold(request, |request, (name, value)| request.header(name, value.as_bytes()));
        // Without a length, the library would send an empty body in chunks, which few servers read.
        let empty = matches!(method.as_str(), "POST" | "PUT" | "PATCH").then_some("");
        let outcome = match body.as_deref().or(empty) {
            Some(body) => request.body(body).map(|request| self.run(request, deadline)),
            None => request.body(()).map(|request| self.run(request, deadline)),
        };
        let response = outcome
            .map_err(|error| {
                Trouble::Unsendable(format!("cannot send {method} {target}: {error}"))
            })?
            .map_err(|error| self.explain(error))?;
        for header in response.headers.get_all("set-cookie") {
            self.jar.store(&String::from_utf8_lossy(header.as_bytes()), path);
        }
        Ok(response)
    }

    fn run(
        &self,
        request: http::Request<impl ureq::AsSendBody>,
        deadline: Instant,
    ) -> Result<Response, ureq::Error> {
        let left = deadline.saturating_duration_since(Instant::now());
        let request = self.agent.configure_request(request).timeout_global(Some(left)).build();
        let (head, body) = self.agent.run(request)?.into_parts();
        let bytes = body.into_with_config().limit(MOST_REPLY_BYTES as u64).read_to_vec()?;
        let body = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
        Ok(Response { status: head.status.as_u16(), headers: head.headers, body })
    }

    fn explain(&self, error: ureq::Error) -> Trouble {
        let is_about_tls = match &error {
            ureq::Error::Timeout(_) => return Trouble::Late,
            ureq::Error::Io(error) => error.get_ref().is_some_and(|it| it.is::<rustls::Error>()),
            other => matches!(other, ureq::Error::Tls(_) | ureq::Error::Rustls(_)),
        };
        if is_about_tls {
            return Trouble::Unsendable(format!(
                "no secure connection to {}: {error}",
                self.origin
            ));
        }
        Trouble::Broken(format!("the server sent no valid reply: {error}"))
    }
}

fn certificates_in(file: &Path) -> Result<RootCerts, String> {
    let pem = fs::read(file).map_err(|error| format!("cannot read {}: {error}", file.display()))?;
    let certificates = parse_pem(&pem).map_while(Result::ok).filter_map(|item| match item {
        PemItem::Certificate(certificate) => Some(certificate),
        _ => None,
    });
    match certificates.collect::<Vec<_>>().as_slice() {
        [] => Err(format!("{} holds no certificate in PEM form", file.display())),
        certificates => Ok(RootCerts::new_with_certs(certificates)),
    }
}
