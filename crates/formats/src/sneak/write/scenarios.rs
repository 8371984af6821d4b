//! Scenarios, as regular expressions over steps.

use sneakpath_model::{InputId, Pattern, Signature, quoted, show_ms, text_literal};

use super::{Writer, listed};

impl Writer<'_> {
    pub(super) fn scenarios(&mut self) {
        for each in &self.model.scenarios {
            let (name, pattern) = (text_literal(&each.name), self.pattern(&each.pattern));
            self.line(format!("scenario {name} = {pattern}"));
        }
    }

    fn pattern(&self, pattern: &Pattern) -> String {
        let part = |part: &Pattern| match part {
            Pattern::Sequence(_) | Pattern::Choice(_) => format!("({})", self.pattern(part)),
            _ => self.pattern(part),
        };
        match pattern {
            Pattern::Any => "_".to_owned(),
            Pattern::Step(input, args) => self.step(*input, args.as_deref()),
            Pattern::Sequence(parts) => listed(parts, part),
            Pattern::Choice(parts) => parts.iter().map(part).collect::<Vec<_>>().join(" | "),
            Pattern::Repeat { pattern, min, max } => part(pattern) + &repetition(*min, *max),
        }
    }

    fn step(&self, input: InputId, args: Option<&[i64]>) -> String {
        let Signature { name, parameters, .. } = &self.model[input];
        let Some(args) = args else { return quoted(name).into_owned() };
        if self.model.wait == Some(input) {
            return format!("wait({})", show_ms(args[0]));
        }
        let name = if name == "wait" { "`wait`".into() } else { quoted(name) };
        format!("{name}({})", listed(parameters, |each| each.ty.show(each.items(args))))
    }
}

fn repetition(min: u32, max: Option<u32>) -> String {
    match (min, max) {
        (0, None) => "*".to_owned(),
        (1, None) => "+".to_owned(),
        (0, Some(1)) => "?".to_owned(),
        (_, None) => format!("{{{min},}}"),
        (_, Some(max)) if max == min => format!("{{{min}}}"),
        (_, Some(max)) => format!("{{{min},{max}}}"),
    }
}
