//! The probes of statements, branches and functions.

use sneakpath_mutate::placer::{Instrumenter, ProbeKind};
use sneakpath_mutate::syntax::Node;

use super::sites::Macros;
use super::{is_bound, is_condition, is_constant, is_openmp};

pub(super) fn place(root: Node<'_>, macros: &Macros<'_>, instrumenter: &mut Instrumenter) {
    for node in root.children() {
        match node.field("body").filter(|_| node.kind() == "function_definition") {
            Some(body) => {
                entry(node, body, instrumenter);
                Walk { macros, instrumenter, switch: None }.below(body, true);
            }
            None => place(node, macros, instrumenter),
        }
    }
}

struct Walk<'a, 'b> {
    macros: &'b Macros<'a>,
    instrumenter: &'b mut Instrumenter,
    /// The condition of the nearest `switch`, and how many of its cases have gone by.
    switch: Option<(Node<'a>, u16)>,
}

impl<'a> Walk<'a, '_> {
    /// Where the syntax is in doubt, only what is within braces is taken for what it seems.
    fn below(&mut self, parent: Node<'a>, is_trusted: bool) {
        let is_trusted = is_trusted || parent.kind() == "compound_statement";
        let condition = parent.field("condition").filter(|_| parent.kind() == "switch_statement");
        let outer = condition.map(|condition| self.switch.replace((condition, 0)));
        let mut previous = None;
        for (field, node) in parent.children_with_fields() {
            let before = previous.replace(node);
            if is_constant(parent, field, node) || self.macros.hides_operands(node) {
                continue;
            }
            if is_trusted && !is_bound(before, node) {
                self.statement(parent, field, node);
            }
            if is_trusted && is_condition(parent, field) && !node.has_error() {
                self.condition(parent, node);
            }
            if node.kind() == "case_statement" && is_trusted {
                self.case(node);
            }
            self.below(node, is_trusted && node.kind() != "ERROR" && !is_openmp(before));
        }
        self.switch = outer.unwrap_or(self.switch);
    }

    fn statement(&mut self, parent: Node<'_>, field: &str, node: Node<'_>) {
        let is_endless =
            matches!(parent.kind(), "for_statement" | "while_statement" | "do_statement")
                && parent.field("condition").is_none_or(is_literal);
        let counts = match node.kind() {
            "declaration" => field.is_empty() && node.child("init_declarator").is_some(),
            "compound_statement"
            | "case_statement"
            | "labeled_statement"
            | "attributed_statement" => false,
            "expression_statement" => !node.children().is_empty(),
            kind => kind.ends_with("_statement") && parent.kind() != "attributed_statement",
        };
        // A loop that has no condition to tick in must tick in its body, even an empty one.
        let tick = match counts {
            true => {
                format!(
                    "sneakpath_hit({}); ",
                    self.instrumenter.probe(ProbeKind::Statement, node.range())
                )
            }
            false if is_endless && field == "body" => "sneakpath_tick(); ".to_owned(),
            false => return,
        };
        // Braces would end the scope of a declaration, or of a block that a macro opens.
        let is_in_list = |parent: Node<'_>| {
            matches!(parent.kind(), "compound_statement" | "case_statement")
                || parent.kind().starts_with("preproc_")
        };
        let labelled = std::iter::successors(Some(parent), |label| {
            label.parent().filter(|_| label.kind() == "labeled_statement")
        });
        if labelled.last().is_some_and(is_in_list) {
            self.instrumenter.wrap(node.range(), vec![tick.into()], Vec::new());
        } else {
            self.instrumenter.wrap(
                node.range(),
                vec![format!("{{ {tick}").into()],
                vec![" }".into()],
            );
        }
    }

    fn condition(&mut self, parent: Node<'_>, node: Node<'_>) {
        if is_literal(node) {
            return;
        }
        let has_own_brackets = !matches!(parent.kind(), "for_statement" | "conditional_expression");
        let inner = node.children().first().copied().filter(|_| has_own_brackets).unwrap_or(node);
        let probe = self.instrumenter.probe(ProbeKind::Branch(0), inner.range());
        self.instrumenter.probe(ProbeKind::Branch(1), inner.range());
        let before = format!("(sneakpath_branch({probe}, !!(");
        self.instrumenter.wrap(node.range(), vec![before.into()], vec![")))".into()]);
    }

    fn case(&mut self, node: Node<'_>) {
        let colon = node.tokens().into_iter().find(|token| token.text() == ":");
        let (Some(colon), Some((condition, count))) = (colon, &mut self.switch) else { return };
        let probe = self.instrumenter.probe(ProbeKind::Branch(*count), condition.range());
        *count = count.saturating_add(1);
        let at = colon.range().end;
        self.instrumenter.wrap(
            at..at,
            vec![format!(" sneakpath_hit({probe});").into()],
            Vec::new(),
        );
    }
}

fn is_literal(node: Node<'_>) -> bool {
    match (node.kind(), &node.children()[..]) {
        ("parenthesized_expression", &[inner]) => is_literal(inner),
        (kind, _) => matches!(kind, "number_literal" | "true" | "false"),
    }
}

/// Keeps the depth of calls, and records those from outside.
fn entry(function: Node<'_>, body: Node<'_>, instrumenter: &mut Instrumenter) {
    let declarators =
        std::iter::successors(function.field("declarator"), |it| it.field("declarator"));
    let declarator = declarators.filter(|it| it.kind() == "function_declarator").last();
    let name = declarator.and_then(name_in).unwrap_or_default();
    // A parameter of a function that a macro defines may be anything.
    let is_plain = !function.has_error() && name.contains(char::is_lowercase);
    let parameters = declarator.and_then(|it| it.field("parameters")).filter(|_| is_plain);
    let parameters = parameters.map_or_else(Vec::new, Node::children);
    let may_be_counted = |parameter: &Node<'_>| {
        let text = parameter.text().to_lowercase();
        ["len", "size", "count"].iter().any(|word| text.contains(word)) || text.ends_with(" n")
    };
    // A text that comes with a length need not end in a zero.
    let has_length = parameters.iter().any(may_be_counted);
    let value = |parameter: &Node<'_>| {
        let is_unreadable = parameter.child("storage_class_specifier").is_some()
            || has_length && parameter.text().contains(['*', '[']);
        let name = name_in(*parameter)?;
        Some(if is_unreadable { "{0}, ".to_owned() } else { format!("SNEAKPATH_VALUE({name}), ") })
    };
    let values = Vec::from_iter(parameters.iter().filter_map(value));
    let (count, values) = (values.len(), values.concat());
    let text = format!(
        " int sneakpath_frame __attribute__((__cleanup__(sneakpath_leave))) = sneakpath_enter(); \
         if (sneakpath_frame) {{ sneakpath_value sneakpath_values[] = {{{values}{{0}}}}; \
         sneakpath_record(\"{name}\", sneakpath_values, {count}); }}"
    );
    let at = body.range().start + 1;
    instrumenter.wrap(at..at, vec![text.into()], Vec::new());
}

fn name_in(declaration: Node<'_>) -> Option<&str> {
    let mut parts = declaration.field("declarator")?.descendants();
    parts.find(|part| part.kind() == "identifier").map(Node::text)
}
