//! What a child is asked, and how the lack of a reply is put into words.

use std::fmt;
use std::time::Duration;

use sneakpath_engine::{Batch, ImplementationError};
use sneakpath_model::Call;
use sneakpath_process::{ChannelError, MAX_LINE_BYTES, describe_exit, excerpt};

use super::protocol::Offers;
use super::{Recipe, protocol};
use crate::driver::Binding;

#[derive(Clone, Copy)]
pub(super) enum Request<'a> {
    Hello,
    Declare(&'a serde_json::Value),
    Bind(&'a Binding),
    Reset,
    CleanUp,
    Step { call: &'a Call, is_observed: bool },
    Aside(&'a Call),
    Check(&'a str),
    Run(&'a Batch),
}

impl Request<'_> {
    pub fn line(self, recipe: &Recipe, offers: Offers) -> Vec<u8> {
        match self {
            Self::Hello => recipe.hello.clone(),
            Self::Declare(declarations) => protocol::declare(declarations),
            Self::Bind(binding) => protocol::bind(binding),
            Self::CleanUp if offers.clean_up => protocol::CLEAN_UP.to_vec(),
            Self::Reset | Self::CleanUp => protocol::RESET.to_vec(),
            Self::Step { call, is_observed } => {
                protocol::step(call, is_observed || !offers.unobserved)
            }
            Self::Aside(call) => protocol::aside(call),
            Self::Check(state) => protocol::check(state),
            Self::Run(batch) => protocol::run(batch, offers),
        }
    }
}

/// The moment of a failure, as part of a sentence.
impl fmt::Display for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hello | Self::Declare(_) | Self::Bind(_) => f.write_str("before its greeting"),
            Self::Reset => f.write_str("in a reset"),
            Self::CleanUp => f.write_str("in the clean-up after the test"),
            Self::Step { call, .. } | Self::Aside(call) => {
                write!(f, "in the step {}", excerpt(call.to_string().as_bytes()))
            }
            Self::Check(state) => write!(f, "in the check of {}", excerpt(state.as_bytes())),
            Self::Run(_) => f.write_str("in a test that it ran in one piece"),
        }
    }
}

pub(super) fn kind_of(error: &ChannelError) -> fn(String) -> ImplementationError {
    match error {
        ChannelError::Exited(_) | ChannelError::ClosedOutput => ImplementationError::Crash,
        ChannelError::Late { .. } => ImplementationError::Hang,
        ChannelError::TooLong | ChannelError::Unasked(_) | ChannelError::Io(_) => {
            ImplementationError::Harness
        }
    }
}

pub(super) fn describe(error: ChannelError, request: Request, deadline: Duration) -> String {
    match error {
        ChannelError::Exited(status) => format!("{} {request}", describe_exit(status)),
        ChannelError::ClosedOutput => format!("closed its standard output {request}"),
        ChannelError::Late { unfinished } => {
            let detail = match (excerpt(unfinished.trim_ascii()), request) {
                (line, _) if !line.is_empty() => format!("; it sent `{line}` but no line end"),
                (_, Request::Hello) => "; does it flush its output after each line?".to_owned(),
                _ => String::new(),
            };
            format!("hung {request}: no reply within {} s{detail}", deadline.as_secs_f64())
        }
        ChannelError::TooLong => {
            format!("sent a line of over {} MiB {request}", MAX_LINE_BYTES >> 20)
        }
        ChannelError::Unasked(line) => {
            format!("sent `{}` unasked: each request gets exactly one line", excerpt(&line))
        }
        ChannelError::Io(error) => format!("could not be reached {request}: {error}"),
    }
}
