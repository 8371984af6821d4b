//! The `[http]` table, and a client for APIs.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::json;
use serde_spanned::Spanned;
use sneakpath_model::Value;

use super::cookies::Clock;
use super::dialogue::{self, Dialogue, Inputs, WAIT, one_line};
use super::document::Document;
use super::error::{ClientError, WireError};
use super::projection::{names_json, parse_json};
use super::rule::{Rule, Rules};
use super::session::Protocol;
use super::step::Step;
use super::template::{Template, Values};
use super::transport::{Message, Response, Transport};
use super::written::{OrText, Seconds};
use crate::{Address, Settings};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// What no URL may hold, even where the user wrote it.
const FORBIDDEN: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    headers: IndexMap<String, Template>,
    follow_redirects: bool,
    /// A PEM file of the authorities to trust.
    certificates: Option<PathBuf>,
    client: Option<Template>,
    clients: IndexMap<String, Values>,
    setup: Vec<OrText<Request>>,
    inputs: Inputs<Request>,
    reset: Option<OrText<Request>>,
    observe: Vec<OrText<Request>>,
    replies: Rules,
    kept: Values,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Request {
    /// The method and the path.
    send: Option<Template>,
    headers: IndexMap<String, Template>,
    json: Option<Document>,
    form: Option<IndexMap<String, Template>>,
    client: Option<Template>,
    timeout: Option<Seconds>,
    replies: Rules,
}

impl From<Template> for Request {
    fn from(line: Template) -> Self {
        Self { send: Some(line), ..Self::default() }
    }
}

impl dialogue::Request for Request {
    fn templates(&self) -> Vec<&Template> {
        let form = self.form.iter().flat_map(IndexMap::values);
        let json = self.json.iter().flat_map(Document::templates);
        self.send.iter().chain(self.headers.values()).chain(form).chain(json).collect()
    }

    fn replies(&self) -> &Rules {
        &self.replies
    }

    fn client(&self) -> Option<&Template> {
        self.client.as_ref()
    }

    fn timeout(&self) -> Option<Seconds> {
        self.timeout
    }

    fn has_part(_: &Rule, name: &str) -> bool {
        matches!(name, "status" | "body") || names_json(name) || name.starts_with("header.")
    }

    fn objection(rule: &Rule) -> Option<&'static str> {
        let is_for_sockets = rule.goes_on() || !rule.each.is_empty() || rule.bytes.is_some();
        is_for_sockets.then_some("`until`, `count`, `length`, `each` and `bytes` are for [tcp]")
    }
}

pub(super) struct Http {
    transport: Transport,
    options: Arc<Options>,
    /// The path of the target's URL, which every request's continues.
    base: String,
}

fn options(settings: &Settings) -> &Arc<Options> {
    static EMPTY: LazyLock<Arc<Options>> = LazyLock::new(Arc::default);
    settings.http.as_ref().unwrap_or(&EMPTY)
}

impl Protocol for Http {
    type Request = Request;

    fn dialogue(settings: &Settings) -> Dialogue<'_, Request> {
        let Options {
            headers, inputs, reset, observe, replies, kept, client, clients, setup, ..
        } = &**options(settings);
        let reset = reset.as_ref().map(|request| &request.0);
        Dialogue {
            inputs,
            reset,
            observe,
            replies,
            shared: headers.values().collect(),
            kept,
            client: client.as_ref(),
            clients,
            setup,
            sync: None,
            pushes: &[],
        }
    }

    fn open(address: &Address, settings: &Settings, _: &mut Step<'_>) -> Result<Self, WireError> {
        if address.path.contains(['?', '#']) {
            return Err(ClientError::BaseWithQuery(address.clone()).into());
        }
        let options = options(settings).clone();
        let authorities = options.certificates.as_ref().map(|file| settings.folder.join(file));
        let moves_clock = options.inputs.contains_key(WAIT);
        let clock = if moves_clock { Clock::moved_by_requests() } else { Clock::Real };
        let transport = Transport::new(address, authorities.as_deref(), clock)?;
        let base = address.path.trim_end_matches('/').to_owned();
        Ok(Self { transport, options, base })
    }

    fn exchange(
        &mut self,
        input: &str,
        request: &Request,
        step: &mut Step<'_>,
    ) -> Result<(), WireError> {
        let message = self.message(input, request, step)?;
        let response = self.transport.fetch(message, self.options.follow_redirects, step)?;
        // The shared patterns describe answers to inputs, which a preparation's is not.
        let shared = self.options.replies.iter().filter(|_| !step.is_preparation);
        let rules: Vec<_> = request.replies.iter().chain(shared).map(Spanned::get_ref).collect();
        interpret(&response, &rules, step);
        Ok(())
    }

    fn idle(&mut self, time: Duration, _: &mut Step<'_>) -> Result<(), WireError> {
        std::thread::sleep(time);
        Ok(())
    }
}

impl Http {
    fn message(
        &self,
        input: &str,
        request: &Request,
        step: &Step<'_>,
    ) -> Result<Message, ClientError> {
        let find = |name: &str| step.find(name);
        let line = match &request.send {
            Some(line) => line.fill(&find, encoded).map_err(ClientError::unfilled)?,
            None => format!("POST /{}", encoded(input.to_owned())),
        };
        let (method, path) = (line.trim().split_once(' '))
            .map(|(method, path)| (method.to_ascii_uppercase(), path.trim_start()))
            .filter(|(_, path)| path.starts_with('/'))
            .ok_or_else(|| ClientError::NotARequest(line.clone()))?;
        let body = match (&request.json, &request.form) {
            (Some(_), Some(_)) => return Err(ClientError::TwoBodies(line)),
            (Some(json), None) => Some((
                "application/json",
                json!(json.fill(&find, None).map_err(ClientError::unfilled)?).to_string(),
            )),
            (None, Some(form)) => {
                let is_given =
                    |(_, value): &(&String, &Template)| value.value(&find) != Ok(Value::Null);
                let pairs = form.iter().filter(is_given).map(|(key, value)| {
                    Ok(format!("{}={}", encoded(key.clone()), encoded(value.text(&find)?)))
                });
                let pairs: Vec<_> =
                    pairs.collect::<Result<_, _>>().map_err(ClientError::unfilled)?;
                Some(("application/x-www-form-urlencoded", pairs.join("&")))
            }
            (None, None) => request
                .send
                .is_none()
                .then(|| ("application/json", json!(step.payload()).to_string())),
        };
        let mut headers = IndexMap::new();
        headers.extend(body.iter().map(|&(kind, _)| ("content-type".to_owned(), kind.to_owned())));
        for (name, value) in self.options.headers.iter().chain(&request.headers) {
            let value = one_line(value.text(&find).map_err(ClientError::unfilled)?, "a header")?;
            headers.insert(name.to_ascii_lowercase(), value.trim().to_owned());
        }
        let target = utf8_percent_encode(&[&self.base, path].concat(), FORBIDDEN).to_string();
        let waits = match step.args.get("ms") {
            Some(&Value::Int(ms)) if input == WAIT => ms,
            _ => 0,
        };
        Ok(Message { method, target, headers, body: body.map(|(_, text)| text), waits })
    }
}

fn encoded(text: String) -> String {
    // As a segment of a path, bare dots would climb out of it.
    let set = if matches!(text.as_str(), "." | "..") { NON_ALPHANUMERIC } else { RESERVED };
    utf8_percent_encode(&text, set).to_string()
}

fn interpret(response: &Response, rules: &[&Rule], step: &mut Step<'_>) {
    let Response { status, body, .. } = response;
    let document = parse_json(body);
    let part = |name: &str| match name {
        "status" => Some(Value::Int((*status).into())),
        "body" => Some(Value::Text(body.clone())),
        _ if names_json(name) => document.clone(),
        _ => response.header(name.strip_prefix("header.")?).map(Value::Text),
    };
    let matching = rules.iter().find_map(|rule| {
        let fits = rule.status.as_ref().is_none_or(|own| own.admits(&status.to_string()));
        Some((rule, fits.then(|| rule.captures(body, body.as_bytes()))??))
    });
    let summary = format!("{status} {body}");
    match matching {
        Some((rule, groups)) => {
            rule.apply(
                || summary.clone(),
                |name, _| groups.get(name).cloned().or_else(|| part(name)),
                step,
            );
        }
        None if !rules.is_empty() => step.reject(&summary, "matches no pattern"),
        None if (200..300).contains(status) => match (document, step.returns) {
            // A bare `1` or `true` may just as well be plain text.
            (Some(value), Some(shape))
                if response.says_it_is_json()
                    || matches!(value, Value::Text(_) | Value::List(_) | Value::Object(_)) =>
            {
                step.reply.value = Some(shape.select(value));
            }
            (None, Some(shape)) if shape.is_optional && body.is_empty() => {
                step.reply.value = Some(Value::Null);
            }
            _ => step.take_plainly(body),
        },
        None => {
            let error = format!("Http{status}: {}", step.quote(body));
            step.reply.error.get_or_insert(error);
        }
    }
}
