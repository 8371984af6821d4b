use super::read;
use crate::diagnostic::Diagnostic;
use crate::draft::{
    Draft, Expr, ExprKind, Guard, MAX_DEPTH, Otherwise, Priority, Statement, StatementKind, Type,
};

fn loaded(text: &str) -> Draft {
    read(0, text).unwrap_or_else(|errors| panic!("{text}\n{errors:#?}"))
}

fn errors(text: &str) -> Vec<Diagnostic> {
    read(0, text).expect_err(text)
}

fn expression(text: &str) -> Expr {
    loaded(&format!("const C = {text}")).constants.remove(0).value
}

fn children(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Bool(_) | ExprKind::Int(_) | ExprKind::Name(_) => Vec::new(),
        ExprKind::Unary(_, operand) => vec![operand],
        ExprKind::Binary(_, left, right) => vec![left, right],
        ExprKind::Conditional(parts) => parts.iter().collect(),
        ExprKind::Call(_, args) => args.iter().collect(),
    }
}

fn height(expr: &Expr) -> usize {
    1 + children(expr).into_iter().map(height).max().unwrap_or(0)
}

/// In prefix notation, which shows the grouping.
fn shown(expr: &Expr) -> String {
    let head = match &expr.kind {
        ExprKind::Bool(value) => return value.to_string(),
        ExprKind::Int(value) => return value.to_string(),
        ExprKind::Name(name) => return format!("${name}"),
        ExprKind::Unary(operator, _) => operator.symbol(),
        ExprKind::Binary(operator, ..) => operator.symbol(),
        ExprKind::Conditional(_) => "?",
        ExprKind::Call(name, _) => &name.text,
    };
    format!("({head} {})", children(expr).into_iter().map(shown).collect::<Vec<_>>().join(" "))
}

fn shown_statement(statement: &Statement) -> String {
    match &statement.kind {
        StatementKind::Assign { target, operator, value } => {
            format!("{} {}= {}", target.text, operator.map_or("", |o| o.symbol()), shown(value))
        }
        StatementKind::Emit { output, args } => {
            format!("{}!{}", output.text, args.iter().map(shown).collect::<Vec<_>>().join(","))
        }
    }
}

fn transitions(text: &str) -> Vec<String> {
    let transitions = loaded(text).transitions.into_iter().map(|t| {
        let guard = match &t.guard {
            Guard::Always => String::new(),
            Guard::When(condition) => shown(condition),
            Guard::Else(_) => "else".to_owned(),
        };
        let action = t.action.iter().map(shown_statement).collect::<Vec<_>>().join("; ");
        format!("{} {} {} [{guard}] {action}", t.source.text, t.target.text, t.input.text)
    });
    transitions.collect()
}

#[test]
fn declarations_come_in_any_order() {
    let draft = loaded(
        "priority first\notherwise emit no(1)\ninitial B\nstate A, B,\noutput no(code: int)\n\
         input a(), b(x: -N..N - 1,\n  y: bool,),\n  c\nvar v: bool = true;\nconst N = 2\nmachine M",
    );
    assert_eq!((draft.name.as_deref(), draft.priority), (Some("M"), Priority::FirstWins));
    assert!(matches!(&draft.otherwise, Otherwise::Answer(s) if shown_statement(s) == "no!1"));
    assert_eq!(draft.initial.unwrap().text, "B");
    assert_eq!((draft.states.len(), draft.outputs.len(), draft.constants.len()), (2, 1, 1));
    let arities = draft.inputs.iter().map(|input| input.parameters.len()).collect::<Vec<_>>();
    assert_eq!(arities, [0, 2, 0]);
    let Type::Range(low, high) = &draft.inputs[1].parameters[0].ty else { panic!("no range") };
    assert_eq!([shown(low), shown(high)], ["(- $N)", "(- $N 1)"]);
    assert!(matches!(&draft.variables[0].ty, Type::Named(name) if name.text == "bool"));
}

#[test]
fn an_unhandled_input_is_impossible_unless_declared_otherwise() {
    assert!(matches!(loaded("A -> B : x").otherwise, Otherwise::Impossible));
    assert!(matches!(loaded("otherwise ignore").otherwise, Otherwise::Ignore));
}

#[test]
fn operators_group_as_in_c() {
    for (text, tree) in [
        ("1 - 2 - 3 * 4 % 5", "(- (- 1 2) (% (* 3 4) 5))"),
        ("a || b && !c == d < e || f", "(|| (|| $a (&& $b (== (! $c) (< $d $e)))) $f)"),
        ("a ? 1 : b ? 2 : 3", "(? $a 1 (? $b 2 3))"),
        ("-(a + +1) / min(a, -2)", "(/ (- (+ $a 1)) (min $a -2))"),
        ("`true` != true", "(!= $true true)"),
    ] {
        assert_eq!(shown(&expression(text)), tree);
    }
}

#[test]
fn numbers_have_several_spellings() {
    let spellings = [("1_000", 1000), ("010", 10), ("0XfF", 255), ("-0x10", -16)];
    for (text, value) in spellings.into_iter().chain([("-9223372036854775808", i64::MIN)]) {
        assert_eq!(shown(&expression(text)), value.to_string());
    }
}

#[test]
fn every_statement_form_is_read() {
    assert_eq!(
        transitions("A -> B : x [else] / a = 1; a *= 2; a /= 3; a %= 4; a++; --a; emit o(a, 1)"),
        ["A B x [else] a = 1; a *= 2; a /= 3; a %= 4; a += 1; a -= 1; o!$a,1"]
    );
}

#[test]
fn layout_does_not_matter() {
    let tidy = transitions("A -> B : x [a && b] / a = 1 + 2; emit o\nB -> A : y");
    for untidy in [
        "A->B:x[a&&b]/a=1+2;emit o;\nB->A:y()/",
        "\tA\u{a0}-> B : x # why\n  [a &&\n b] // how\n\n  / a = 1 +\n 2;\n emit o()\n B -> A : y;",
        "A -> B : x [\na\n&& b\n] /\na =\n1 + 2;\nemit o;\nB -> A : y\n\n",
    ] {
        assert_eq!(transitions(untidy), tidy, "{untidy}");
    }
}

#[test]
fn any_word_or_text_can_be_a_name() {
    let text = "input input,\n state\nstate initial\ninitial initial\nvar emit: int = 0\n\
                initial -> state : input [not] / emit = 1;\n emit++;\n emit emit\n\
                Größe -> स्थिति : `ACK+RST(V,V,0) # \\`\\\\\\u{e9}`";
    assert_eq!(
        transitions(text),
        [
            "initial state input [$not] emit = 1; emit += 1; emit!",
            "Größe स्थिति ACK+RST(V,V,0) # `\\é [] "
        ]
    );
}

#[test]
fn an_error_points_at_its_cause_and_says_what_to_write() {
    for (text, blamed, advice) in [
        ("Initial A", "Initial", "did you mean `initial`?"),
        ("inptu a, b", "inptu", "did you mean `input`?"),
        ("otherwise ingore", "ingore", "did you mean `ignore`?"),
        ("A -> B : x / Emit o", "Emit", "did you mean `emit`?"),
        ("A -> B : x [a = 1]", "=", "`==`"),
        ("A -> B : x [(a = 1)]", "=", "`==`"),
        ("A -> B : x [a and b]", "and", "`&&`"),
        ("A -> B : x [a or b]", "or", "`||`"),
        ("A -> B : x [not a]", "not", "`!`"),
        ("A => B : x", "=>", "`->`"),
        ("A --> B : x", "-->", "`->`"),
        ("A -> B : pin(code) / emit o", "(code)", "just `pin`"),
        ("A -> B : x / menu", "menu", "`emit menu`"),
        ("A -> B : x / a = 1 emit o", "emit", "`;`"),
        ("A -> B : x / a = 1\n  emit o", "emit", "`;`"),
        ("A -> B : x emit o", "emit", "`/`"),
        ("A -> B\nB -> A : x", "", "found the end of the line"),
        ("A -> B : x [a > 1\nB -> A : x", "", "`]`"),
        ("A -> wait-ack : x", "-", "backticks"),
        ("0 -> 1 : x", "0", "backticks"),
        ("var n: 0..3\ninput a", "", "start value"),
        ("var n = 0", "=", "a type"),
        ("var true: bool = false", "true", "another name"),
        ("initial A\ninitial B", "initial B", "twice"),
        ("machine A\nmachine B", "machine B", "twice"),
        ("otherwise ignore\notherwise ignore", "otherwise ignore", "twice"),
        ("const C = 9223372036854775808", "9223372036854775808", "64 bits"),
        ("const C = 1.5", "1.5", "whole number"),
        ("input `a", "`a", "closing backtick"),
        ("input `a\\q`", "\\q", "escape"),
        ("# nothing", "", "only comments"),
    ] {
        let [error] = &errors(text)[..] else { panic!("{text}: {:#?}", errors(text)) };
        assert_eq!(&text[error.span.range()], blamed, "{text}");
        let said = format!("{} {:?}", error.message, error.help);
        assert!(said.contains(advice), "{text}: {said}");
    }
}

#[test]
fn each_broken_item_gives_one_error_up_to_a_limit() {
    assert_eq!(
        errors("A -> : x\n  / a = 1;\n  emit o\ninput a\nvar\nconst C =\ninitial A").len(),
        3
    );
    assert_eq!(errors(&"A => B : x\n".repeat(100)).len(), 20);
}

#[test]
fn no_expression_is_deeper_than_the_limit() {
    let shapes =
        [("1+", ""), ("!", ""), ("- ", ""), ("(", ")"), ("a?1:", ""), ("a?", ":1"), ("f(", ")")];
    for (before, after) in shapes {
        let nested = |levels| format!("{}x{}", before.repeat(levels), after.repeat(levels));
        assert!(height(&expression(&nested(MAX_DEPTH - 1))) <= MAX_DEPTH);
        for levels in [MAX_DEPTH, 100_000] {
            let errors = errors(&format!("const C = {}", nested(levels)));
            assert!(errors[0].message.contains("levels deep"), "{before}");
        }
    }
}

#[test]
fn a_long_guard_is_balanced_and_keeps_its_order() {
    let clauses = (0..1000).map(|n| n.to_string()).collect::<Vec<_>>();
    let guard = expression(&clauses.join(" && "));
    assert!(height(&guard) < 30);
    assert_eq!(shown(&guard).replace("(&& ", "").replace(')', ""), clauses.join(" "));
}
