//! What one client says and hears in one step.

use std::time::{Duration, Instant};

use sneakpath_engine::{Direction, Reply};
use sneakpath_process::excerpt;

use super::link::{Link, Packet};
use super::message::Message;
use super::options::{Options, Request, Utterance};
use crate::server::MAX_REPLY_BYTES;
use crate::server::error::WireError;
use crate::server::rule::{Rule, Rules};
use crate::server::step::Step;
use crate::server::template::Template;
use crate::server::transcript::Form;
use crate::server::written::{Pattern, Seconds};

/// How long a client that hangs up waits for the server to do so too.
const FAREWELL: Duration = Duration::from_secs(1);

pub(super) struct Conversation<'a, L> {
    pub link: &'a mut L,
    /// What has come unasked. It follows the step's own reply, whichever came first.
    pub inbox: &'a mut Reply,
    pub options: &'a Options,
    pub form: Form,
    /// When any client last sent or heard something.
    pub last_traffic: &'a mut Instant,
    pub deadline: Instant,
    /// The bytes heard so far.
    pub heard: usize,
}

impl<L: Link> Conversation<'_, L> {
    /// Gives the greeting's last line.
    pub fn greeting(&mut self, step: &mut Step<'_>) -> Result<Option<Packet>, WireError> {
        let Some(Pattern(greeting)) = &self.options.greeting else { return Ok(None) };
        let mut heard = "nothing".to_owned();
        while let Ok(packet) = self.next(step) {
            if greeting.is_match(&String::from_utf8_lossy(&packet.bytes)) {
                return Ok(Some(packet));
            }
            heard = format!("`{}`", excerpt(&packet.bytes));
        }
        Err(WireError::Broken(format!(
            "the server sent {heard} in place of the greeting `{greeting}`"
        )))
    }

    pub fn say(&mut self, utterance: &Utterance, step: &mut Step<'_>) -> Result<(), WireError> {
        for packet in &utterance.packets {
            step.note(Direction::Sent, utterance.form, packet);
            self.link.send(packet, utterance.port)?;
        }
        *self.last_traffic = Instant::now();
        Ok(())
    }

    pub fn hear_reply(&mut self, request: &Request, step: &mut Step<'_>) -> Result<(), WireError> {
        let pause = request.silence.or(self.options.silence).map(|Seconds(pause)| pause);
        let wanted = request.count.unwrap_or(if pause.is_some() { usize::MAX } else { 1 });
        let mut count = 0;
        while count < wanted {
            let packet = match pause {
                Some(pause) => self.before(Instant::now() + pause, step)?,
                None => Some(self.next(step)?),
            };
            let Some(packet) = packet else {
                step.reply.outputs.extend(self.options.silent.clone().filter(|_| count == 0));
                break;
            };
            count += usize::from(self.interpret(packet, &request.replies, step)?);
        }
        Ok(())
    }

    /// Hears all that starts to come before that time.
    pub fn listen(&mut self, until: Instant, step: &mut Step<'_>) -> Result<(), WireError> {
        while let Some(packet) = self.before(until, step)? {
            self.interpret(packet, &Rules::new(), step)?;
        }
        Ok(())
    }

    /// Hears all that is whole by that time.
    pub fn idle(&mut self, until: Instant, step: &mut Step<'_>) -> Result<(), WireError> {
        while let Some(packet) = self.read(None, until, step)? {
            self.interpret(packet, &Rules::new(), step)?;
        }
        Ok(())
    }

    /// Hears all that comes before the answer to `sync`.
    pub fn sync(&mut self, sync: &Request, step: &mut Step<'_>) -> Result<(), WireError> {
        self.say(&sync.utterance::<L>("sync", self.options, step)?, step)?;
        loop {
            let packet = self.next(step)?;
            let is_answer = matches_any(&sync.replies, &packet);
            self.interpret(packet, &sync.replies, step)?;
            if is_answer {
                return Ok(());
            }
        }
    }

    /// Once the server hangs up too, it has done what it does when a client leaves.
    pub fn hang_up(&mut self, step: &mut Step<'_>) -> Result<(), WireError> {
        if !self.link.finish() {
            return Ok(());
        }
        match self.listen(self.deadline.min(Instant::now() + FAREWELL), step) {
            Err(WireError::Closed) => Ok(()),
            outcome => outcome,
        }
    }

    /// Applies the first pattern that matches, and reads on if that says so. False for a push.
    pub fn interpret(
        &mut self,
        packet: Packet,
        own: &Rules,
        step: &mut Step<'_>,
    ) -> Result<bool, WireError> {
        let Options { pushes, replies, .. } = self.options;
        let mut message = Message::of(packet, own.iter().chain(pushes).chain(replies));
        self.read_body(&mut message, step)?;
        match message.rule {
            Some(rule) if pushes.iter().any(|push| std::ptr::eq(push.get_ref(), rule)) => {
                let client = step.client.clone();
                let mut aside = step.aside(&client, std::mem::take(self.inbox));
                message.apply(self.form, &mut aside);
                *self.inbox = aside.reply;
                return Ok(false);
            }
            Some(_) => message.apply(self.form, step),
            None if own.is_empty() && replies.is_empty() => {
                step.take_plainly(&message.quoted(self.form));
            }
            None => step.reject(&message.quoted(self.form), "matches no pattern"),
        }
        Ok(true)
    }

    fn read_body(
        &mut self,
        message: &mut Message<'_>,
        step: &mut Step<'_>,
    ) -> Result<(), WireError> {
        let Some(rule) = message.rule else { return Ok(()) };
        if let Some(Pattern(last)) = &rule.until {
            loop {
                let packet = self.next(step)?;
                if last.is_match(&String::from_utf8_lossy(&packet.bytes)) {
                    return Ok(());
                }
                message.body.push(self.inner(packet, rule, step)?);
            }
        }
        if let Some(length) = &rule.length {
            let length = self.number(length, message, step)?;
            let block = self.required(Some(length), step);
            let block = block.map_err(|it| it.amid(format!("none of {length} bytes came")))?;
            message.body.push(self.inner(block, rule, step)?);
        }
        if let Some(count) = &rule.count {
            let count = self.number(count, message, step)?;
            for done in 0..count {
                let progress =
                    || format!("it stops after {done} of the {count} parts that it announced");
                let packet = self.next(step).map_err(|error| error.amid(progress()))?;
                message.body.push(self.inner(packet, rule, step)?);
            }
        }
        Ok(())
    }

    fn inner<'r>(
        &mut self,
        packet: Packet,
        outer: &'r Rule,
        step: &mut Step<'_>,
    ) -> Result<Message<'r>, WireError> {
        let mut message = Message::of(packet, &outer.each);
        self.read_body(&mut message, step).map(|()| message)
    }

    /// A number below zero is none, as in the `*-1` of Redis.
    fn number(
        &self,
        template: &Template,
        message: &Message<'_>,
        step: &Step<'_>,
    ) -> Result<usize, WireError> {
        let text = template.text(&|name: &str| message.find(name, step));
        let number =
            text.ok().and_then(|text| text.trim().parse::<i64>().ok()).ok_or_else(|| {
                let quoted = step.quote(&message.quoted(self.form));
                WireError::Broken(format!("`{quoted}` gives no number for its `count` or `length`"))
            })?;
        Ok(usize::try_from(number).unwrap_or(0))
    }

    /// A packet that has begun by that time has until the deadline to end.
    fn before(&mut self, until: Instant, step: &mut Step<'_>) -> Result<Option<Packet>, WireError> {
        match self.read(None, until, step)? {
            None if self.link.unfinished().is_some() => self.next(step).map(Some),
            packet => Ok(packet),
        }
    }

    fn next(&mut self, step: &mut Step<'_>) -> Result<Packet, WireError> {
        self.required(None, step)
    }

    fn required(
        &mut self,
        length: Option<usize>,
        step: &mut Step<'_>,
    ) -> Result<Packet, WireError> {
        let packet = self.read(length, self.deadline, step)?;
        packet.ok_or_else(|| WireError::Late(self.note_unfinished(step)))
    }

    fn read(
        &mut self,
        length: Option<usize>,
        until: Instant,
        step: &mut Step<'_>,
    ) -> Result<Option<Packet>, WireError> {
        let packet = match length {
            Some(length) => self.link.read_block(length, until),
            None => self.link.read(until),
        };
        let Some(packet) = packet.inspect_err(|_| _ = self.note_unfinished(step))? else {
            return Ok(None);
        };
        step.note(Direction::Received, self.form, &packet.bytes);
        *self.last_traffic = Instant::now();
        self.heard += packet.size;
        if self.heard > MAX_REPLY_BYTES {
            Err(WireError::Broken("the reply is longer than 16 MiB".to_owned()))
        } else if *self.last_traffic > self.deadline {
            Err(WireError::Late(Some("it goes on and on".to_owned())))
        } else {
            Ok(Some(packet))
        }
    }

    fn note_unfinished(&self, step: &mut Step<'_>) -> Option<String> {
        let (start, progress) = self.link.unfinished()?;
        step.note(Direction::Received, self.form, start);
        Some(progress)
    }
}

fn matches_any(rules: &Rules, packet: &Packet) -> bool {
    let line = String::from_utf8_lossy(&packet.bytes);
    rules.iter().any(|rule| rule.get_ref().captures(&line, &packet.bytes).is_some())
}
