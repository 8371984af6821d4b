//! Answers requests until there are no more.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process;

use super::handles::forget_handles;
use super::isolation::{in_copy, take_channel};
use super::json::Json;
use super::subject::{Program, Subject, note_panics};

const GREETING: &str =
    r#"{"protocol":1,"batch":true,"instances":true,"unobserved":true,"clean_up":true}"#;

struct Channel {
    requests: BufReader<File>,
    replies: File,
}

impl Channel {
    /// Empty at the end.
    fn receive(&mut self) -> String {
        let mut line = String::new();
        let length = self.requests.read_line(&mut line).map_or(0, |_| line.trim_end().len());
        line.truncate(length);
        line
    }

    fn send(&mut self, line: String) {
        if self.replies.write_all((line + "\n").as_bytes()).is_err() {
            process::exit(1);
        }
    }

    /// Unless all is well, tells Sneakpath that the program cannot be tested, and exits.
    fn require<T>(&mut self, result: Result<T, String>) -> T {
        result.unwrap_or_else(|reason| {
            self.send(format!("{{\"harness_error\":{}}}", Json::Text(reason)));
            process::exit(1)
        })
    }

    fn test<S>(&mut self, program: &Program<S>, work: impl FnOnce(&mut Self) -> String) -> String {
        forget_handles();
        (program.before_test)();
        let line = if program.isolates {
            in_copy(|| {
                let line = work(self);
                (program.after_copy)();
                line
            })
        } else {
            Ok(work(self))
        };
        self.require(line.map_err(|error| format!("cannot start a process for a test: {error}")))
    }
}

pub fn serve<S>(program: Program<S>) {
    let (requests, replies) = take_channel().expect("the standard streams are open");
    let mut channel = Channel { requests: BufReader::new(requests), replies };
    let Some(greeting) = Json::parse(&channel.receive()) else { return };
    let arguments = greeting.field("driver").field("arguments").items();
    note_panics();
    channel.send(GREETING.to_owned());
    let mut line = channel.receive();
    while let Some(request) = Json::parse(&line) {
        line = match request.field("op").text() {
            "run" => {
                serve_batch(&mut channel, &program, arguments, &request);
                channel.receive()
            }
            "reset" => channel.test(&program, |channel| {
                let next = serve_steps(channel, &program, arguments);
                channel.require(next)
            }),
            other => channel.require(Err(format!("`{other}` must follow a reset"))),
        };
    }
}

fn serve_batch<S>(channel: &mut Channel, program: &Program<S>, arguments: &[Json], request: &Json) {
    let calls = request.field("calls").items().iter().map(|call| program.prepare(call));
    let calls: Vec<_> = channel.require(calls.collect());
    for steps in request.field("tests").items() {
        let line = channel.test(program, |channel| {
            channel.require(program.run_test(arguments, &calls, steps.items())).to_string()
        });
        channel.send(line);
    }
}

/// Answers a reset and the steps that follow. Gives the first request that is none of them.
fn serve_steps<S>(
    channel: &mut Channel,
    program: &Program<S>,
    arguments: &[Json],
) -> Result<String, String> {
    let (mut subject, mut second) = (Subject::new(program, arguments)?, None);
    channel.send("{}".to_owned());
    loop {
        let line = channel.receive();
        let request = Json::parse(&line).unwrap_or(Json::Null);
        let reply = match request.field("op").text() {
            "step" | "wait" if *request.field("instance") == Json::Int(2) => {
                let other = second.take().map_or_else(|| Subject::new(program, arguments), Ok)?;
                second.insert(other).perform(&program.prepare(&request)?)?
            }
            "step" | "wait" => subject.perform(&program.prepare(&request)?)?,
            "check" => subject.check(request.field("state").text())?,
            "clean_up" => {
                let failure = subject.clean_up().or(second.as_mut().and_then(Subject::clean_up));
                failure.unwrap_or(Json::Object(Vec::new()))
            }
            _ => return Ok(line),
        };
        channel.send(reply.to_string());
    }
}
