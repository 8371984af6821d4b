//! The regular expressions of scenarios.

use sneakpath_model::Diagnostic;
use sneakpath_model::draft::{ExprKind, MAX_DEPTH, Pattern};

use super::lexer::Kind;
use super::literal::number;
use super::parser::{Parsed, Parser, too_deep};

/// A pattern and its height.
type Tree = (Pattern, usize);

/// In these methods `depth` counts the open parentheses.
impl Parser<'_> {
    pub fn pattern(&mut self) -> Parsed<Pattern> {
        Ok(self.choice(0)?.0)
    }

    fn choice(&mut self, depth: usize) -> Parsed<Tree> {
        self.separated("|", Pattern::Choice, |parser| {
            parser.separated(",", Pattern::Sequence, |parser| parser.repeated(depth))
        })
    }

    /// One part stands for itself, and several are joined.
    fn separated(
        &mut self,
        separator: &str,
        join: fn(Vec<Pattern>) -> Pattern,
        part: impl Fn(&mut Self) -> Parsed<Tree>,
    ) -> Parsed<Tree> {
        let (first, mut height) = part(self)?;
        if !self.token.is(separator) {
            return Ok((first, height));
        }
        let mut parts = vec![first];
        while self.eat(separator) {
            let (next, next_height) = part(self)?;
            parts.push(next);
            height = height.max(next_height);
        }
        self.above(join(parts), height)
    }

    fn above(&self, pattern: Pattern, tallest_child: usize) -> Parsed<Tree> {
        if tallest_child >= MAX_DEPTH {
            return Err(too_deep(self.previous.span, "pattern"));
        }
        Ok((pattern, tallest_child + 1))
    }

    fn repeated(&mut self, depth: usize) -> Parsed<Tree> {
        let open = self.token;
        if depth >= MAX_DEPTH {
            return Err(too_deep(open.span, "pattern"));
        }
        let mut tree;
        if self.eat("(") {
            tree = self.choice(depth + 1)?;
            self.close(open, ")", "`,`, `|` or `)`")?;
        } else {
            tree = (self.step()?, 1);
        }
        while let Some((min, max)) = self.repeats()? {
            tree = self.above(Pattern::Repeat { pattern: Box::new(tree.0), min, max }, tree.1)?;
        }
        if self.token.is("||") {
            return Err(self.unexpected("`|`").help("write `|` between the choices of a scenario"));
        }
        if self.token.is_arrow() || (self.token.is_name() && !self.token.starts_line) {
            return Err(self.unexpected("`,`").help("put `,` between the steps of a scenario"));
        }
        Ok(tree)
    }

    fn step(&mut self) -> Parsed<Pattern> {
        if self.eat("_") {
            return Ok(Pattern::Any);
        }
        let is_wait = self.token.is("wait");
        let input = self.name("an input, `wait(...)` or `_`")?;
        let args = self.token.is("(").then(|| self.parenthesised(Self::expression)).transpose()?;
        Ok(match args {
            Some(mut args) if is_wait && args.len() == 1 => Pattern::Wait(args.remove(0)),
            _ => Pattern::Input(input, args),
        })
    }

    /// The least and the most times that the next tokens allow, if they are a repetition.
    fn repeats(&mut self) -> Parsed<Option<(u32, Option<u32>)>> {
        let open = self.token;
        for (symbol, min, max) in [("*", 0, None), ("+", 1, None), ("?", 0, Some(1))] {
            if self.eat(symbol) {
                return Ok(Some((min, max)));
            }
        }
        if !self.eat("{") {
            return Ok(None);
        }
        let min = self.count()?;
        let max = match self.eat(",") {
            false => Some(min),
            true if self.token.is("}") => None,
            true => Some(self.count()?),
        };
        self.close(open, "}", "`,` or `}`")?;
        if max.is_some_and(|max| max < min) {
            return Err(Diagnostic::error(self.since(open.span), "no count is in this range")
                .help("write the smaller number first"));
        }
        Ok(Some((min, max)))
    }

    fn count(&mut self) -> Parsed<u32> {
        if self.token.kind == Kind::Number
            && let ExprKind::Int(count) = number(self.token, None)?
        {
            let span = self.advance().span;
            return u32::try_from(count)
                .map_err(|_| Diagnostic::error(span, "this count does not fit in 32 bits"));
        }
        Err(self.expected("a whole number").help("repeat a step with `{2}`, `{2,}` or `{2,5}`"))
    }
}
