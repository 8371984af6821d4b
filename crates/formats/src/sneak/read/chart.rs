//! States, what is declared in their blocks, and the places of those that are only named.

use rustc_hash::FxHashMap;
use sneakpath_model::draft::{
    Draft, Initial, MAX_DEPTH, Name, State, StateKind, Statement, Transition,
};
use sneakpath_model::{Diagnostic, Span};

use super::lexer::Kind;
use super::parser::{Parsed, Parser, too_deep};

/// A state's `{` that is not yet closed.
#[derive(Clone, Copy)]
pub(super) struct Block {
    /// An index into the draft's states.
    pub state: usize,
    pub brace: Span,
}

/// Where a state is first named, in a transition or as a default.
struct Mention {
    span: Span,
    block: Option<usize>,
    /// Some transition names it. One that only `initial` names is most likely a slip.
    in_transition: bool,
}

/// The draft so far, and the place in it that the parser has reached.
#[derive(Default)]
pub(super) struct Chart {
    pub draft: Draft,
    /// The innermost is last.
    pub blocks: Vec<Block>,
    mentions: FxHashMap<String, Mention>,
}

impl Chart {
    /// The state whose block is being read.
    pub fn current(&self) -> Option<usize> {
        self.blocks.last().map(|block| block.state)
    }

    pub fn add(&mut self, transition: Transition) {
        for name in std::iter::once(&transition.source).chain(&transition.targets) {
            self.mention(name).in_transition = true;
        }
        self.draft.transitions.push(transition);
    }

    fn mention(&mut self, name: &Name) -> &mut Mention {
        let first = Mention { span: name.span, block: self.current(), in_transition: false };
        self.mentions.entry(name.text.clone()).or_insert(first)
    }

    /// Declares each state that is only named, in the block that first names it. At the top, that
    /// is left to the checker.
    pub fn finish(mut self) -> Draft {
        let states = &mut self.draft.states;
        for state in states.iter() {
            self.mentions.remove(&state.name.text);
        }
        for (text, mention) in self.mentions {
            if let (Some(block), true) = (mention.block, mention.in_transition) {
                let parent = Some(states[block].name.clone());
                states.push(State { parent, ..State::new(Name { text, span: mention.span }) });
            }
        }
        states.sort_by_key(|state| state.name.span);
        self.draft
    }

    /// `Name as shown @tags`
    fn head(&self, parser: &mut Parser, kind: StateKind) -> Parsed<State> {
        let name = parser.name("a state's name")?;
        let shown_as = parser.eat_on_this_line("as").then(|| parser.title("the name to show"));
        Ok(State {
            shown_as: shown_as.transpose()?.map(|name| name.text),
            parent: self.current().map(|state| self.draft.states[state].name.clone()),
            kind,
            tags: parser.tags()?,
            ..State::new(name)
        })
    }

    /// Several states, or one whose block this opens.
    pub fn states(&mut self, parser: &mut Parser, kind: StateKind) -> Parsed<()> {
        let states = parser.list(|parser| self.head(parser, kind))?;
        let brace = parser.token.span;
        if parser.token.is("{") {
            if states.len() > 1 {
                return Err(Diagnostic::error(brace, "a block belongs to one state")
                    .help("declare the state with the block on a line of its own"));
            }
            if self.blocks.len() >= MAX_DEPTH {
                return Err(too_deep(states[0].name.span, "state"));
            }
            parser.advance();
            self.blocks.push(Block { state: self.draft.states.len(), brace });
        }
        self.draft.states.extend(states);
        Ok(())
    }

    pub fn history(&mut self, parser: &mut Parser, kind: StateKind) -> Parsed<()> {
        let mut state = self.head(parser, kind)?;
        let targets = parser.targets()?;
        state.initial = self.default_entry(parser, targets)?;
        state.tags.extend(parser.tags()?);
        self.draft.states.push(state);
        Ok(())
    }

    pub fn initial(&mut self, parser: &mut Parser) -> Parsed<()> {
        let targets = parser.list(|parser| parser.name("the initial state"))?;
        let initial = self.default_entry(parser, targets)?;
        match self.current() {
            Some(state) => self.draft.states[state].initial = initial,
            None => self.draft.initial = initial,
        }
        Ok(())
    }

    fn default_entry(&mut self, parser: &mut Parser, targets: Vec<Name>) -> Parsed<Initial> {
        for target in &targets {
            self.mention(target);
        }
        Ok(Initial { targets, action: parser.action()? })
    }

    pub fn invariant(&mut self, parser: &mut Parser) -> Parsed<()> {
        let condition = parser.condition()?;
        match self.current() {
            Some(state) => self.draft.states[state].invariants.push(condition),
            None => self.draft.invariants.push(condition),
        }
        Ok(())
    }

    pub fn local(&mut self, parser: &mut Parser) -> Parsed<()> {
        if !parser.at_transition() || parser.token.starts_line {
            return Err(parser
                .expected("a transition")
                .help("write it like `local On -> Idle : stop`"));
        }
        self.add(Transition { local: true, ..parser.transition()? });
        Ok(())
    }
}

pub(super) fn entry(parser: &mut Parser, state: &mut State) -> Parsed<()> {
    state.entry = state_action(parser)?;
    Ok(())
}

pub(super) fn exit(parser: &mut Parser, state: &mut State) -> Parsed<()> {
    state.exit = state_action(parser)?;
    Ok(())
}

/// A list of lines, or a block of them.
pub(super) fn shows(parser: &mut Parser, state: &mut State) -> Parsed<()> {
    if !parser.eat("{") {
        state.shows.extend(parser.list(shown_line)?);
        return Ok(());
    }
    while !parser.eat("}") {
        state.shows.push(shown_line(parser)?);
        parser.eat(",");
    }
    Ok(())
}

fn shown_line(parser: &mut Parser) -> Parsed<String> {
    const WHAT: &str = "a line between backticks";
    if parser.token.kind != Kind::Quoted {
        return Err(parser.expected(WHAT).help(r#"write it like: shows `button "Save"`"#));
    }
    Ok(parser.leading_name(WHAT)?.text)
}

fn state_action(parser: &mut Parser) -> Parsed<Vec<Statement>> {
    if !parser.token.is("/") {
        let help = format!("write it like `{} / emit light`", parser.previous.text);
        return Err(parser.expected("`/` and an action").help(help));
    }
    parser.action()
}
