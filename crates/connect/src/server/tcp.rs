//! The `[tcp]` table, and a client that speaks in lines.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_spanned::Spanned;
use sneakpath_model::Value;
use sneakpath_process::excerpt;

use super::dialogue::{self, Dialogue, Inputs, one_line};
use super::error::{ClientError, WireError};
use super::lines::Lines;
use super::rule::{Rule, Rules, Step};
use super::session::Client;
use super::template::{Template, Values};
use super::written::{OrText, Pattern, Seconds};
use crate::{Address, Settings};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The last line of what the server says first.
    greeting: Option<Pattern>,
    line_ending: Ending,
    /// The output for a connection that the server has closed.
    closed: Option<String>,
    silence: Option<Seconds>,
    inputs: Inputs<Request>,
    reset: Option<OrText<Request>>,
    observe: Vec<OrText<Request>>,
    replies: Rules,
    kept: Values,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Ending(String);

impl Default for Ending {
    fn default() -> Self {
        Self("\r\n".to_owned())
    }
}

impl TryFrom<String> for Ending {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_known = matches!(text.as_str(), "\r\n" | "\n" | "\r" | "\0");
        is_known
            .then_some(Self(text))
            .ok_or(r#"expected "\r\n", "\n", "\r" or "\u0000", in double quotes"#)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Request {
    /// Its lines.
    send: Option<OrText<Vec<Template>>>,
    /// Hangs up and connects again first.
    connect: bool,
    /// With this, the reply is all that comes before so long a pause, which may be nothing.
    silence: Option<Seconds>,
    replies: Rules,
}

impl From<Template> for Request {
    fn from(line: Template) -> Self {
        Self { send: Some(OrText(vec![line])), ..Self::default() }
    }
}

impl dialogue::Request for Request {
    fn templates(&self) -> Vec<&Template> {
        self.send.iter().flat_map(|lines| &lines.0).collect()
    }

    fn replies(&self) -> &Rules {
        &self.replies
    }

    fn has_part(rule: &Rule, name: &str) -> bool {
        name == "line" || rule.until.is_some() && matches!(name, "lines" | "count" | "bytes")
    }

    fn objection(rule: &Rule) -> Option<&'static str> {
        if rule.status.is_some() || !rule.json.is_empty() {
            Some("`status` and `json` are for [http]")
        } else if rule.each.iter().any(|inner| inner.get_ref().until.is_some()) {
            Some("a pattern in `each` is for one line, so it has no `until`")
        } else {
            (rule.until.is_none() && !rule.each.is_empty()).then_some("`each` needs `until`")
        }
    }
}

impl Request {
    /// All are made before any is sent, so that a refusal leaves nothing half said.
    fn lines(&self, input: &str, step: &Step<'_>) -> Result<Vec<String>, ClientError> {
        let lines = match &self.send {
            Some(OrText(lines)) => {
                let fill = |line: &Template| {
                    line.text(&|name| step.find(name)).map_err(ClientError::unfilled)
                };
                lines.iter().map(fill).collect::<Result<_, _>>()?
            }
            None if self.connect => Vec::new(),
            None => {
                vec![step.args.values().fold(input.to_owned(), |line, it| format!("{line} {it}"))]
            }
        };
        lines.into_iter().map(|line| one_line(line, "a request's line")).collect()
    }
}

pub(super) struct Tcp {
    address: Address,
    options: Arc<Options>,
    patience: Duration,
    /// `None` once the server has hung up.
    connection: Option<Lines>,
}

impl Client for Tcp {
    type Request = Request;

    fn dialogue(settings: &Settings) -> Dialogue<'_, Request> {
        let Options { inputs, reset, observe, replies, kept, .. } = &*settings.tcp;
        let reset = reset.as_ref().map(|request| &request.0);
        Dialogue { inputs, reset, observe, replies, shared: Vec::new(), kept }
    }

    fn open(address: &Address, settings: &Settings) -> Result<Self, WireError> {
        let (options, patience) = (settings.tcp.clone(), settings.step_deadline);
        let mut client = Self { address: address.clone(), options, patience, connection: None };
        client.connect().map(|_| client)
    }

    fn exchange(
        &mut self,
        input: &str,
        request: &Request,
        step: &mut Step<'_>,
    ) -> Result<(), WireError> {
        let lines = request.lines(input, step)?;
        let was_open = self.connection.is_some() || request.connect;
        let outcome = self.converse(&lines, request, step);
        self.note_closing(outcome, was_open, step)
    }

    fn idle(&mut self, time: Duration, step: &mut Step<'_>) -> Result<(), WireError> {
        if self.connection.is_none() {
            std::thread::sleep(time);
            return Ok(());
        }
        let outcome = self.listen(Instant::now() + time, step);
        self.note_closing(outcome, true, step)
    }
}

impl Tcp {
    fn connection(&mut self) -> Result<&mut Lines, WireError> {
        self.connection.as_mut().ok_or(WireError::Closed)
    }

    /// Gives the greeting's last line.
    fn connect(&mut self) -> Result<Option<String>, WireError> {
        self.connection = None;
        let lines = Lines::connect(&self.address, &self.options.line_ending.0, self.patience)?;
        let lines = self.connection.insert(lines);
        let Some(Pattern(greeting)) = &self.options.greeting else { return Ok(None) };
        let deadline = Instant::now() + self.patience;
        let mut heard = "nothing".to_owned();
        while let Ok(line) = lines.read(deadline) {
            if greeting.is_match(&line) {
                return Ok(Some(line));
            }
            heard = format!("`{}`", excerpt(line.as_bytes()));
        }
        Err(WireError::Broken(format!(
            "the server sent {heard} in place of the greeting `{greeting}`"
        )))
    }

    fn converse(
        &mut self,
        lines: &[String],
        request: &Request,
        step: &mut Step<'_>,
    ) -> Result<(), WireError> {
        let deadline = Instant::now() + self.patience;
        let greeting = if request.connect { self.connect()? } else { None };
        if request.connect && lines.is_empty() {
            return greeting.map_or(Ok(()), |line| self.interpret(&line, request, deadline, step));
        }
        lines.iter().try_for_each(|line| self.connection()?.send(line))?;
        let Some(Seconds(pause)) = request.silence.or(self.options.silence) else {
            let line = self.connection()?.read(deadline)?;
            return self.interpret(&line, request, deadline, step);
        };
        while Instant::now() < deadline {
            let connection = self.connection()?;
            let line = match connection.read(Instant::now() + pause) {
                Err(WireError::Late) if connection.is_amid_a_line() => connection.read(deadline)?,
                Err(WireError::Late) => return Ok(()),
                line => line?,
            };
            self.interpret(&line, request, deadline, step)?;
        }
        Err(WireError::Late)
    }

    fn listen(&mut self, end: Instant, step: &mut Step<'_>) -> Result<(), WireError> {
        loop {
            match self.connection()?.read(end) {
                Err(WireError::Late) => return Ok(()),
                line => self.interpret(&line?, &Request::default(), end + self.patience, step)?,
            }
        }
    }

    /// Applies the first pattern that matches a line, and reads on if that says so.
    fn interpret(
        &mut self,
        line: &str,
        request: &Request,
        deadline: Instant,
        step: &mut Step<'_>,
    ) -> Result<(), WireError> {
        let options = self.options.clone();
        let rules = request.replies.iter().chain(&options.replies);
        let Some((rule, mut parts)) = first_match(rules, line) else {
            if request.replies.is_empty() && options.replies.is_empty() {
                step.take_plainly(line);
            } else {
                step.reject(line, "matches no pattern");
            }
            return Ok(());
        };
        let mut body = Vec::new();
        if let Some(Pattern(last)) = &rule.until {
            let connection = self.connection()?;
            let start = connection.received();
            let mut bytes = 0;
            loop {
                let next = connection.read(deadline)?;
                if last.is_match(&next) {
                    break;
                }
                body.push(next);
                bytes = connection.received() - start;
            }
            let lines = Value::List(body.iter().cloned().map(Value::Text).collect());
            let (count, bytes) = (Value::Int(body.len() as i64), Value::Int(bytes as i64));
            for (name, value) in [("lines", lines), ("count", count), ("bytes", bytes)] {
                parts.entry(name.to_owned()).or_insert(value);
            }
        }
        rule.apply(line, |name| parts.get(name).cloned(), step);
        for line in body.iter().filter(|_| !rule.each.is_empty()) {
            match first_match(&rule.each, line) {
                Some((rule, parts)) => rule.apply(line, |name| parts.get(name).cloned(), step),
                None => step.reject(line, "matches no pattern in `each`"),
            }
        }
        Ok(())
    }

    fn note_closing(
        &mut self,
        outcome: Result<(), WireError>,
        was_open: bool,
        step: &mut Step<'_>,
    ) -> Result<(), WireError> {
        let Err(WireError::Closed) = outcome else { return outcome };
        self.connection = None;
        let unforeseen = || {
            let why = "the server closed the connection; if it may, set `closed` in [tcp]";
            WireError::Broken(why.to_owned())
        };
        step.reply.outputs.push(self.options.closed.clone().ok_or_else(unforeseen)?);
        if was_open { outcome } else { Ok(()) }
    }
}

fn first_match<'a>(
    rules: impl IntoIterator<Item = &'a Spanned<Rule>>,
    line: &str,
) -> Option<(&'a Rule, Values)> {
    let mut rules = rules.into_iter().map(Spanned::get_ref);
    let (rule, mut parts) = rules.find_map(|rule| Some((rule, rule.captures(line)?)))?;
    parts.entry("line".to_owned()).or_insert_with(|| Value::Text(line.to_owned()));
    Some((rule, parts))
}
