//! Simple statements are deleted, unless that repeats a change to their condition or stalls a loop.

use super::values::other_operator;
use super::{Lean, content_of, sole, statements_of};
use crate::change::{Change, CodeOperator};
use crate::syntax::{Call, Mark, Node, Role};

impl<'a> Lean<'_, 'a> {
    pub(super) fn tests_statement(&self, statement: Node<'a>) -> bool {
        let content = content_of(statement);
        let is_repeat = self.is_all_of_its_branch(statement)
            || self.outline.before(statement).is_some_and(|it| it.text() == statement.text());
        let is_telling = match content.role() {
            Role::If | Role::Loop | Role::Switch | Role::Try | Role::Block => false,
            Role::Break | Role::Continue => false,
            Role::Return => content.children().is_empty() && !self.is_last_to_run(statement),
            Role::Assignment => content.field("right").is_some_and(|value| {
                // In a constructor the value changes instead, and a null may be there already.
                let is_default =
                    value.text() == self.outline.spelling.null && !self.outline.fails_fast();
                let is_changed = self.offers(value, &[CodeOperator::Evr, CodeOperator::Lvr]);
                !(self.is_in_constructor(statement) && (is_changed || is_default))
            }),
            _ => content.field("body").is_none(),
        };
        is_telling && !is_repeat && !self.drives_loop(content) && !self.steps_loop(content)
    }

    pub(super) fn is_in_constructor(&self, node: Node<'a>) -> bool {
        self.outline.owner_of(node).is_some_and(|owner| {
            owner.is(Mark::Constructor)
                || owner.name() == self.outline.spelling.constructor.unwrap_or("constructor")
        })
    }

    /// Then its loss is that of the condition.
    fn is_all_of_its_branch(&self, statement: Node<'a>) -> bool {
        let holder = self.outline.ancestors(statement).find(|it| it.role() != Role::Block);
        holder.is_some_and(|branch| {
            let condition = branch.field("condition").map(Node::unbracketed);
            branch.role() == Role::If
                && branch.field("alternative").is_none()
                && branch.field("consequence").is_some_and(|it| statements_of(it) == [statement])
                && condition.is_some_and(|it| {
                    // With one operand of `&&` lost, the branch is still taken.
                    !matches!(it.operator(), "&&" | "and")
                        && self.offers(it, &[CodeOperator::Ror, CodeOperator::Cor])
                })
        })
    }

    /// Whether its function would end after it anyway.
    fn is_last_to_run(&self, statement: Node<'a>) -> bool {
        let mut inner = statement;
        for outer in self.outline.surroundings(statement) {
            match outer.role() {
                Role::Loop => return false,
                Role::Block | Role::Case if outer.last_child() != Some(inner) => return false,
                _ => inner = outer,
            }
        }
        true
    }

    /// `++` and `+=` change only where they cannot be deleted.
    pub(super) fn tests_step(&self, node: Node<'a>, change: &Change) -> bool {
        let whole = self.outline.parent(node).filter(|it| it.role() == Role::Effect);
        let old = content_of(node).operator().trim_end_matches('=');
        let is_chosen = change.operator == CodeOperator::Aors
            || other_operator(old)
                .is_some_and(|new| change.replacement.contains(&format!("{new}=")));
        is_chosen
            && !self.offers(whole.unwrap_or(node), &[CodeOperator::Std])
            && !self.drives_loop(content_of(node))
    }

    /// To go on after `break` mostly only takes longer.
    pub(super) fn tests_jump(&self, node: Node<'a>) -> bool {
        content_of(node).role() == Role::Continue
    }

    /// Whether it is, or is in, the step of a loop's counter. Most changes to that loop for ever.
    pub(super) fn steps_loop(&self, node: Node<'a>) -> bool {
        let step =
            match self.outline.ancestors(node).take(2).find(|it| it.role() == Role::Assignment) {
                Some(assignment) if node.is_number() => assignment,
                _ => content_of(node),
            };
        let is_fixed =
            step.operator().len() > 1 && step.field("right").is_some_and(|it| sole(it).is_number());
        (step.role() == Role::Update || step.role() == Role::Assignment && is_fixed)
            && self.drives_loop(step)
    }

    /// Whether it acts on what the condition of its loop looks at.
    pub(super) fn drives_loop(&self, action: Node<'a>) -> bool {
        let Some(condition) = self.loop_around(action).and_then(|it| self.condition_of(it)) else {
            return false;
        };
        let target = match Call::of(action) {
            Some(call) => call.receiver.filter(|it| !it.is_self()),
            None if matches!(action.role(), Role::Assignment | Role::Update) => {
                action.children().first().copied()
            }
            None => None,
        };
        target.is_some_and(|target| condition.descendants().any(|it| it.text() == target.text()))
    }

    pub(super) fn is_way_out_of_endless_loop(&self, branch: Node<'a>) -> bool {
        let is_endless = |it: Node<'a>| match self.condition_of(it) {
            Some(condition) => condition.unbracketed().is_literal(),
            None => it.children().iter().all(|part| {
                part.role() == Role::Block || part.text().trim_matches([';', ' ']).is_empty()
            }),
        };
        let leaves = |it: Node<'a>| matches!(it.role(), Role::Break | Role::Return);
        self.loop_around(branch).is_some_and(is_endless) && branch.descendants().any(leaves)
    }

    fn loop_around(&self, node: Node<'a>) -> Option<Node<'a>> {
        self.outline.surroundings(node).find(|it| it.role() == Role::Loop)
    }

    fn condition_of(&self, the_loop: Node<'a>) -> Option<Node<'a>> {
        let is_plain = |&it: &Node<'a>| !it.is(Mark::NoCondition);
        let parts = the_loop.children().into_iter();
        let mut found = parts.filter_map(|part| match self.outline.is_condition(part) {
            true if is_plain(&part) => Some(part),
            true => part.field("condition"),
            false => None,
        });
        found.next()
    }
}
