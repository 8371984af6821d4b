//! The text on arrows and in states: `event(args) [guard] / actions`, or prose.

use sneakpath_model::Span;
use sneakpath_model::draft::Name;

use crate::syntax::text::{is_blank, prefix_len};

/// The words that begin a timer, and whether it repeats.
const TIMERS: [(&str, bool); 4] =
    [("after", false), ("tm", false), ("timeout", false), ("every", true)];

#[derive(Clone, Debug, Default)]
pub(super) struct Label {
    pub trigger: String,
    pub guard: String,
    pub actions: Vec<String>,
    /// Whether the slash before the actions may well be part of prose, as in `sent by DHL/UPS`.
    pub has_doubtful_slash: bool,
    pub span: Span,
}

/// A line inside a state that says what the state does.
pub(super) enum Description {
    Entry(Label),
    Exit(Label),
    Internal(Label),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Timer {
    pub ms: i64,
    pub repeats: bool,
}

impl Label {
    pub fn parse(Name { text, span }: &Name) -> Self {
        let slash = outside_brackets(text).find(|&(_, c)| c == '/' || c == '^');
        let (head, actions) = text.split_at(slash.map_or(text.len(), |(at, _)| at));
        let has_doubtful_slash = head.split_whitespace().count() > 2
            && head.ends_with(char::is_alphabetic)
            && actions.strip_prefix('/').is_some_and(|it| it.starts_with(char::is_alphabetic));
        let head = one_line(head.trim_end_matches(';'));
        let open = outside_brackets(&head).find(|&(_, c)| c == '[').map(|(at, _)| at);
        let (trigger, guard) = match open.and_then(|open| Some((open, head.rfind(']')?))) {
            Some((open, close)) if open < close => {
                let trigger = format!("{} {}", &head[..open], &head[close + 1..]);
                (one_line(&trigger), head[open + 1..close].trim().replace("] [", " && "))
            }
            _ => (head, String::new()),
        };
        let actions = split_actions(actions.strip_prefix('/').unwrap_or(actions));
        let mut label = Self { trigger, guard, actions, has_doubtful_slash, span: *span };
        if let Some(("when", change)) = call(&label.trigger).filter(|_| label.guard.is_empty()) {
            (label.guard, label.trigger) = (change.to_owned(), String::new());
        }
        label
    }

    /// On an arrow out of a choice, all before the actions is the guard.
    pub fn into_branch(mut self) -> Self {
        let trigger = std::mem::take(&mut self.trigger);
        if self.guard.is_empty() {
            let condition = after_word(&trigger, "if").or_else(|| after_word(&trigger, "when"));
            condition.unwrap_or(&trigger).clone_into(&mut self.guard);
        }
        self
    }

    pub fn is_otherwise(&self) -> bool {
        ["else", "otherwise", "default"].iter().any(|word| self.guard.eq_ignore_ascii_case(word))
    }

    /// The events that the trigger lists. Parameters are left to the guards that speak of them.
    pub fn events(&self) -> Vec<&str> {
        let listed = split(&self.trigger, &[',', '|']);
        let is_list = !listed.is_empty() && listed.iter().all(|event| is_word_or_call(event));
        let events = if is_list { listed } else { vec![self.trigger.as_str()] };
        events.into_iter().map(without_parameters).collect()
    }

    pub fn timer(&self) -> Option<Timer> {
        TIMERS.into_iter().find_map(|(word, repeats)| {
            let rest = after_word(&self.trigger, word)?.trim_matches([' ', ':', '(', ')']);
            Some(Timer { ms: milliseconds(rest).filter(|&ms| ms > 0)?, repeats })
        })
    }
}

fn without_parameters(event: &str) -> &str {
    let is_parameter = |text: &&str| {
        let name = text.split_once(':').map_or(*text, |(name, _)| name).trim();
        is_identifier(name) && !name.starts_with(char::is_uppercase)
    };
    match call(event) {
        // `after(warmUp)` and `after(coolDown)` are two events.
        Some((name, _)) if TIMERS.iter().any(|(word, _)| name.eq_ignore_ascii_case(word)) => event,
        Some((name, parameters)) if split(parameters, &[',']).iter().all(is_parameter) => name,
        _ => event,
    }
}

impl Description {
    pub fn label(&self) -> &Label {
        let (Self::Entry(label) | Self::Exit(label) | Self::Internal(label)) = self;
        label
    }

    /// Prose gives nothing.
    pub fn parse(text: &str, span: Span) -> Option<Self> {
        let parse = |text: &str| Label::parse(&Name::new(text, span));
        if let Some((word, rest)) = text.split_once(':') {
            if word.trim().eq_ignore_ascii_case("internal") {
                return Some(Self::Internal(parse(rest)));
            }
            // `do: ...` and `exit: ...` are also how prose begins.
            let is_code = split_actions(rest).iter().all(|action| is_word_or_call(action));
            if let Some(kind) = Self::kind(word).filter(|_| is_code || rest.contains('=')) {
                return Some(kind(parse(&format!("/{rest}"))));
            }
        }
        let label = parse(text);
        let last = label.actions.last()?;
        if let Some(kind) = Self::kind(&label.trigger) {
            return Some(kind(label));
        }
        let is_code = text.ends_with(';') || call(last).is_some() || last.contains('=');
        let is_set_apart = is_code || text.contains(" /") || text.contains("/ ");
        let has_trigger = split(&label.trigger, &[',', '|']).iter().all(|e| is_word_or_call(e))
            && !(label.trigger.is_empty() && label.guard.is_empty());
        (is_set_apart && (has_trigger || label.timer().is_some())).then_some(Self::Internal(label))
    }

    /// Whether a line that [`Self::parse`] takes for prose may be meant as behaviour after all.
    pub fn is_doubtful(text: &str) -> bool {
        let label = Label::parse(&Name::new(text, Span::default()));
        let first = text.split_once(':').filter(|(_, rest)| !rest.trim().is_empty());
        let has_more = !(label.actions.is_empty() && label.guard.is_empty());
        first.is_some_and(|(word, _)| Self::kind(word).is_some())
            || has_more && (is_identifier(&label.trigger) || text.contains(" / "))
    }

    fn kind(word: &str) -> Option<fn(Label) -> Self> {
        let word = word.to_ascii_lowercase().replace([' ', '_', '*'], "");
        match word.strip_prefix("on").unwrap_or(&word) {
            "entry" | "enter" | "do" => Some(Self::Entry),
            "exit" => Some(Self::Exit),
            _ => None,
        }
    }
}

/// A duration such as `2s` or `1.5 minutes`. A bare number counts milliseconds.
pub(crate) fn milliseconds(text: &str) -> Option<i64> {
    const LONGEST: f64 = 1e15;
    let (number, unit) = text.split_at(prefix_len(text, |c| c.is_ascii_digit() || c == '.'));
    let scale = match unit.trim().to_ascii_lowercase().as_str() {
        "" | "ms" | "msec" | "millis" | "millisecond" | "milliseconds" => 1.0,
        "s" | "sec" | "secs" | "second" | "seconds" => 1e3,
        "m" | "min" | "mins" | "minute" | "minutes" => 6e4,
        "h" | "hr" | "hrs" | "hour" | "hours" => 36e5,
        "d" | "day" | "days" => 864e5,
        _ => return None,
    };
    let ms = (number.parse::<f64>().ok()? * scale).round();
    (ms <= LONGEST).then_some(ms as i64)
}

fn split_actions(text: &str) -> Vec<String> {
    let text = text.trim();
    let text = text.strip_prefix('{').and_then(|text| text.strip_suffix('}')).unwrap_or(text);
    let is_code = |text: &&str| is_word_or_call(text) || text.contains(['=', '+']);
    let mut actions: Vec<String> = Vec::new();
    for part in split(text, &[';']) {
        if let Some(branch) = actions.last_mut().filter(|_| after_word(part, "else").is_some()) {
            *branch = format!("{branch}; {}", one_line(part));
            continue;
        }
        // Commas and line breaks also occur within one sentence.
        let listed = split(part, &[',', '\n']);
        let parts = if listed.iter().all(is_code) { listed } else { vec![part] };
        actions.extend(parts.into_iter().map(one_line));
    }
    actions
}

pub(super) fn one_line(text: &str) -> String {
    text.split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// What follows a word at the start of the text, in any letter case.
pub(super) fn after_word<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let (first, rest) = text.split_at(prefix_len(text, is_word_char));
    first.eq_ignore_ascii_case(word).then(|| rest.trim_start())
}

pub(super) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(super) fn is_identifier(text: &str) -> bool {
    text.chars().all(is_word_char) && text.starts_with(|c: char| !c.is_numeric())
}

fn is_dotted_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| is_word_char(c) || matches!(c, '.' | '-' | ':'))
}

fn is_word_or_call(text: &str) -> bool {
    is_dotted_word(text) || call(text).is_some()
}

/// The name and the arguments of `name(arguments)`.
pub(super) fn call(text: &str) -> Option<(&str, &str)> {
    let (name, _) = text.split_once('(')?;
    Some((name, parenthesised(&text[name.len()..])?)).filter(|_| is_dotted_word(name))
}

/// The inside, if one pair of parentheses holds all of the text.
pub(super) fn parenthesised(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('(')?.strip_suffix(')')?;
    (outside_brackets(text).count() == 1).then(|| inner.trim())
}

/// The parts between the separators that lie outside brackets, trimmed. None is empty.
pub(super) fn split<'t>(text: &'t str, separators: &[char]) -> Vec<&'t str> {
    let cuts = outside_brackets(text).filter(|(_, c)| separators.contains(c)).map(|(at, _)| at);
    let mut start = 0;
    let parts = cuts.chain([text.len()]).map(|at| &text[std::mem::replace(&mut start, at + 1)..at]);
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// The characters outside brackets and double quotes, and the marks that open those.
pub(super) fn outside_brackets(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut quoted) = (0_usize, false);
    text.char_indices().filter(move |&(_, c)| {
        let outside = depth == 0 && !quoted;
        match c {
            '"' => quoted = !quoted,
            '(' | '[' | '{' if !quoted => depth += 1,
            ')' | ']' | '}' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        outside
    })
}
