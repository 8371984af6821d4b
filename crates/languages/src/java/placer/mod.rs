//! Java: a conditional for each changed expression, and an `if` for each changed statement.

mod constants;
mod flow;
mod probes;
mod sites;

use std::collections::HashMap;
use std::path::PathBuf;

use sneakpath_mutate::placer::{Instrumenter, Placer, Sizes};
use sneakpath_mutate::syntax::Node;
use sneakpath_mutate::{Change, Level, ProjectCopy, SourceFile};
use sneakpath_process::BuildError;

use self::constants::Constants;
use super::driver::{RUNTIME_FILE, package_of};

const RUNTIME_TEXT: &str = include_str!("../embedded/runtime/Switches.java");
const RUNTIME: &str = "sneakpath.runtime.Switches";

#[derive(Debug)]
pub(super) struct JavaPlacer;

/// A node, and those that hold it, from the root down.
#[derive(Clone, Copy)]
struct Place<'p, 'a> {
    node: Node<'a>,
    above: &'p [Node<'a>],
}

impl<'a> Place<'_, 'a> {
    fn up(self) -> Option<Self> {
        self.above.split_last().map(|(&node, above)| Self { node, above })
    }

    fn parent_kind(self) -> &'a str {
        self.above.last().map_or("", |parent| parent.kind())
    }

    fn is_field(self, name: &str) -> bool {
        let own = self.above.last().and_then(|parent| parent.field(name));
        own.is_some_and(|own| own.id() == self.node.id())
    }

    /// Itself, and all that holds it within its function or initialiser.
    fn outwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |place| place.up().filter(|_| !is_function(place.node)))
            .take_while(|place| place.node.kind() != "class_body")
    }

    fn is_in_sequence(self) -> bool {
        matches!(self.parent_kind(), "block" | "constructor_body" | "switch_block_statement_group")
    }

    /// Whether any other statement could stand here.
    fn is_statement(self) -> bool {
        let kind = self.node.kind();
        match self.parent_kind() {
            _ if self.is_in_sequence() => {
                !matches!(kind, "switch_label" | "explicit_constructor_invocation")
            }
            "if_statement" => !self.is_field("condition"),
            "switch_rule" => kind != "switch_label" && !self.is_value_of_case(),
            parent => is_loop(parent) && self.is_field("body"),
        }
    }

    /// As in `case 1 -> value;`.
    fn is_value_of_case(self) -> bool {
        let switch = self.up().and_then(Self::up).and_then(Self::up);
        (self.node.kind(), self.parent_kind()) == ("expression_statement", "switch_rule")
            && switch.is_some_and(Self::is_switch_with_value)
    }

    fn is_switch_with_value(self) -> bool {
        let is_alone = self.is_statement()
            || self.parent_kind() == "labeled_statement"
            || self.parent_kind() == "expression_statement"
                && self.up().is_some_and(Self::is_statement);
        self.node.kind() == "switch_expression" && !is_alone
    }
}

fn is_function(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "method_declaration"
            | "constructor_declaration"
            | "compact_constructor_declaration"
            | "lambda_expression"
    )
}

fn is_loop(kind: &str) -> bool {
    matches!(kind, "while_statement" | "do_statement" | "for_statement" | "enhanced_for_statement")
}

impl Placer for JavaPlacer {
    fn place(
        &self,
        file: &SourceFile,
        changes: &[(usize, &Change)],
        instrumenter: &mut Instrumenter,
    ) -> Result<(), BuildError> {
        let source = file.parse()?;
        let constants = Constants::of(source.root());
        let mut waiting = HashMap::<_, Vec<_>>::new();
        for &(number, change) in changes {
            let key = (change.range.clone(), change.level == Level::Statement);
            waiting.entry(key).or_default().push((number, change));
        }
        let (mut pending, mut above) = (vec![(source.root(), 0)], Vec::new());
        while let Some((node, depth)) = pending.pop() {
            above.truncate(depth);
            if constants::must_be_constant(node) {
                continue;
            }
            let place = Place { node, above: &above };
            probes::add_before(place, instrumenter);
            if let Some(mut here) = waiting.remove(&(node.range(), place.is_statement())) {
                here.retain(|(_, change)| {
                    constants.allow(place, change) && flow::allows(place, change, &constants)
                });
                sites::add(place, &here, instrumenter);
            }
            probes::add_within(place, &constants, instrumenter);
            above.push(node);
            pending.extend(node.children().into_iter().rev().map(|child| (child, depth + 1)));
        }
        Ok(())
    }

    fn is_compiled(&self) -> bool {
        true
    }

    fn install(
        &self,
        copy: &ProjectCopy,
        files: &[&SourceFile],
        sizes: Sizes,
    ) -> Result<(), BuildError> {
        let text = RUNTIME_TEXT
            .replacen("PROBES = 0", &format!("PROBES = {}", sizes.probes), 1)
            .replacen("CHANGES = 0", &format!("CHANGES = {}", sizes.changes), 1);
        files.iter().try_for_each(|file| {
            let home = file.path.parent().unwrap_or(&file.path);
            let nesting: PathBuf = package_of(file.text.as_bytes()).split_terminator('.').collect();
            let root = home.ancestors().find(|root| root.join(&nesting) == home);
            copy.write(&root.unwrap_or(home).join(RUNTIME_FILE), &text)
        })
    }
}
