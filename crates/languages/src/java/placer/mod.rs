//! Java: a conditional for each changed expression, and an `if` for each changed statement.

mod constants;
mod flow;
mod probes;
mod sites;
mod warnings;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use sneakpath_mutate::placer::{Instrumenter, OptionalPart, Placer, Sizes};
use sneakpath_mutate::syntax::Node;
use sneakpath_mutate::{Change, Level, ProjectCopy, SourceFile};
use sneakpath_process::BuildError;

use self::constants::Constants;
use super::driver::{RUNTIME_FILE, export_temporary, package_of, root_of};
use super::spelling::SPELLING;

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
        warnings::suppress(source.root(), instrumenter);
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

    fn redirect(&self, copy: &ProjectCopy, _files: &[&SourceFile]) -> Result<(), BuildError> {
        export_temporary(copy);
        Ok(())
    }

    /// A build may leave out any file, such as an example or one for a later Java.
    fn optional_parts(&self, file: &SourceFile) -> Vec<OptionalPart> {
        let (end, refusal) =
            (file.text.len(), |word: &str| format!("\nclass {word}_ extends {word} {{}}\n"));
        // It has no mutants, and to ask would cost a build.
        let is_description = file.path.ends_with("package-info.java");
        Vec::from_iter((!is_description).then_some(OptionalPart {
            range: 0..end,
            start: end,
            refusal,
        }))
    }

    fn install(
        &self,
        copy: &ProjectCopy,
        files: &[&SourceFile],
        sizes: Sizes,
    ) -> Result<(), BuildError> {
        let control = SPELLING.string_literal(&copy.control().to_string_lossy());
        let text = RUNTIME_TEXT
            .replacen("PROBES = 0", &format!("PROBES = {}", sizes.probes), 1)
            .replacen("CHANGES = 0", &format!("CHANGES = {}", sizes.changes), 1)
            .replacen("CONTROL = \"\"", &format!("CONTROL = {control}"), 1);
        let roots = BTreeSet::from_iter(files.iter().map(|file| {
            let home = file.path.parent().unwrap_or(&file.path);
            root_of(home, &package_of(file.text.as_bytes())).unwrap_or(home)
        }));
        // A module's other sources are compiled with its main ones, or against them.
        let is_served = |root: &Path| {
            let src = root.ancestors().find(|above| above.ends_with("src"));
            src.map(|src| src.join("main/java"))
                .is_some_and(|main| main != root && roots.contains(&*main))
        };
        let mut homes = roots.iter().filter(|root| !is_served(root));
        homes.try_for_each(|root| copy.write(&root.join(RUNTIME_FILE), &text))
    }
}
