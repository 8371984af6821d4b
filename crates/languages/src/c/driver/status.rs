//! Which statuses of a function mean that its out-parameter has a value.
//!
//! To some, 0 means success, and to others that there is nothing. A call does not show which, since
//! a miss may clear the parameter and a hit may write any bytes. So it is read from the body.

use sneakpath_mutate::syntax::Node;

/// Words in the name of a flag that is true for a hit.
const FOUND: [&str; 8] = ["has", "found", "hit", "present", "exists", "valid", "used", "ok"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Hit {
    Zero,
    Positive,
    /// The length of what was copied.
    NotNegative,
    Enumerator(String),
}

impl Hit {
    /// A condition in C.
    pub fn test(&self, status: &str) -> String {
        match self {
            Self::Zero => format!("{status} == 0"),
            Self::Positive => format!("{status} > 0"),
            Self::NotNegative => format!("{status} >= 0"),
            Self::Enumerator(name) => format!("{status} == {name}"),
        }
    }

    /// Nothing, unless all that the body has to say agrees. `of_callee` knows other functions.
    pub fn read(
        body: Node<'_>,
        out: &str,
        of_callee: &dyn Fn(&str) -> Option<Self>,
    ) -> Option<Self> {
        let results = Vec::from_iter(body.descendants().filter_map(returned));
        let constants = results.iter().flat_map(|&it| branches(it)).filter_map(number);
        let constants = Vec::from_iter(constants);
        let fills = Vec::from_iter(body.descendants().filter(|&it| is_fill(it, out)));
        let after_fills =
            Vec::from_iter(fills.iter().filter_map(|&it| Some((it, next_result(it)?))));
        let told = after_fills.iter().filter_map(|&(fill, result)| {
            let passed_on =
                || of_callee(fill.field_text("function")).filter(|_| fill.id() == result.id());
            constant(result).or_else(passed_on).or_else(|| beside(fill, result))
        });
        let mut told = Vec::from_iter(told);
        if told.is_empty() {
            told.extend(results.iter().filter_map(|&it| by_name(it)));
        }
        if let Some(first) = told.first() {
            return told.iter().all(|it| it == first).then(|| first.clone());
        }
        // What is left are functions whose constants can only be misses, or errors and a success.
        let is_all_constant =
            constants.len() == results.iter().flat_map(|&it| branches(it)).count();
        let is_counted = !is_all_constant
            && after_fills.iter().any(|(fill, _)| fill.kind() == "call_expression");
        match (constants.iter().min()?, constants.iter().max()?) {
            (..0, 0) if is_all_constant => Some(Self::Zero),
            (_, ..0) if is_counted => Some(Self::NotNegative),
            _ => None,
        }
    }
}

/// Without brackets and casts.
pub(super) fn bare(node: Node<'_>) -> Node<'_> {
    let inner = match node.kind() {
        "parenthesized_expression" => node.last_child(),
        "cast_expression" => node.field("value"),
        _ => None,
    };
    inner.map_or(node, bare)
}

pub(super) fn returned(statement: Node<'_>) -> Option<Node<'_>> {
    (statement.kind() == "return_statement").then(|| statement.last_child().map(bare))?
}

fn branches(value: Node<'_>) -> Vec<Node<'_>> {
    match (value.field("consequence"), value.field("alternative")) {
        (Some(one), Some(other)) => [branches(bare(one)), branches(bare(other))].concat(),
        _ => vec![value],
    }
}

pub(super) fn number(value: Node<'_>) -> Option<i64> {
    let text = bare(value).text().replace(|it: char| it.is_whitespace() || "()".contains(it), "");
    match text.as_str() {
        "true" => Some(1),
        "false" => Some(0),
        digits => digits.trim_end_matches(['u', 'U', 'l', 'L']).parse().ok(),
    }
}

/// For the value that is returned at a hit.
fn constant(value: Node<'_>) -> Option<Hit> {
    let is_enumerator = value.kind() == "identifier" && !value.text().contains(char::is_lowercase);
    match number(value) {
        Some(0) => Some(Hit::Zero),
        Some(1..) => Some(Hit::Positive),
        _ => is_enumerator.then(|| Hit::Enumerator(value.text().to_owned())),
    }
}

/// Whether it may put a value at `out`, other than one that only clears it.
fn is_fill(node: Node<'_>, out: &str) -> bool {
    let has_out =
        |field| node.field(field).is_some_and(|it| it.descendants().any(|it| it.text() == out));
    let is_data = |it: Node<'_>| matches!(it.kind(), "identifier" | "field_identifier");
    match node.kind() {
        "assignment_expression" => {
            has_out("left") && node.field("right").is_some_and(|it| it.descendants().any(is_data))
        }
        "call_expression" => {
            has_out("arguments") && !node.field_text("function").contains("memset")
        }
        _ => false,
    }
}

fn is_field(parent: Node<'_>, name: &str, node: Node<'_>) -> bool {
    parent.field(name).is_some_and(|it| it.id() == node.id())
}

fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(node), |it| it.parent())
}

/// What the function is sure to return once it has come here.
fn next_result(fill: Node<'_>) -> Option<Node<'_>> {
    let jumps = |it: Node<'_>| {
        matches!(
            it.kind(),
            "return_statement" | "goto_statement" | "break_statement" | "continue_statement"
        )
    };
    for node in ancestors(fill) {
        if let Some(result) = returned(node) {
            return Some(result);
        }
        let parent = node.parent()?;
        if is_field(parent, "condition", node) {
            return None;
        }
        if matches!(parent.kind(), "compound_statement" | "case_statement") {
            let mut later =
                parent.children().into_iter().skip_while(|it| it.id() != node.id()).skip(1);
            if let Some(next) = later.find(|it| it.descendants().any(jumps)) {
                return returned(next);
            }
        }
    }
    None
}

/// An expression without what only negates it or compares it with 0, and whether that negates it.
fn polarity(value: Node<'_>) -> (Node<'_>, bool) {
    let (value, is_zero) = (bare(value), |it: Node<'_>| number(it) == Some(0));
    let (inner, negates) = match value.field_text("operator") {
        "!" => (value.field("argument"), true),
        sign @ ("==" | "!=") if value.field("right").is_some_and(is_zero) => {
            (value.field("left"), sign == "==")
        }
        _ => (None, false),
    };
    inner.map(polarity).map_or((value, false), |(core, is_negated)| (core, is_negated != negates))
}

/// For a result that is set beside the fill, or that is the condition of the fill.
fn beside(fill: Node<'_>, result: Node<'_>) -> Option<Hit> {
    let block = ancestors(fill).nth(2).filter(|it| it.kind() == "compound_statement");
    let is_branch =
        |it: &Node<'_>| it.parent().is_some_and(|it| it.kind() != "function_definition");
    let statements = block.filter(is_branch).map(Node::children).unwrap_or_default();
    let set = statements
        .into_iter()
        .filter_map(Node::last_child)
        .rfind(|it| it.field_text("operator") == "=" && it.field_text("left") == result.text());
    if let Some(value) = set.and_then(|it| it.field("right")) {
        return constant(bare(value));
    }
    let (core, is_negated) = polarity(result);
    ancestors(fill).find_map(|node| {
        let choice = node.parent().filter(|&it| is_field(it, "consequence", node))?;
        let (condition, is_unless) = polarity(choice.field("condition")?);
        let hit = if is_negated == is_unless { Hit::Positive } else { Hit::Zero };
        (condition.words() == core.words()).then_some(hit)
    })
}

/// For a flag such as `found`, `!cache->has_value` or `has ? 0 : ENOENT`.
fn by_name(result: Node<'_>) -> Option<Hit> {
    let (flag, is_negated) = polarity(result.field("condition").unwrap_or(result));
    let flag =
        flag.field("argument").filter(|_| flag.kind() == "subscript_expression").unwrap_or(flag);
    let name = flag.field("field").unwrap_or(flag);
    let words = Vec::from_iter(name.text().split('_'));
    let is_flag = name.kind().ends_with("identifier")
        && words.iter().any(|it| FOUND.contains(it))
        && !words.iter().any(|it| matches!(*it, "no" | "not" | "error" | "failed"));
    match result.field(if is_negated { "alternative" } else { "consequence" }) {
        _ if !is_flag => None,
        Some(value) => constant(bare(value)),
        None if is_negated => Some(Hit::Zero),
        None => Some(Hit::Positive),
    }
}
