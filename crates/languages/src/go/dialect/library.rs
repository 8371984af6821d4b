//! Go's standard library and idioms, as the operators need them.

use sneakpath_mutate::dialect::{Library, Outline};
use sneakpath_mutate::syntax::{Call, Node, Role};

pub(super) static LIBRARY: Library = Library {
    pairs: "min/max math.Min/Max slices.Min/Max math.Floor/Ceil strings.HasPrefix/HasSuffix \
            bytes.HasPrefix/HasSuffix strings.TrimPrefix/TrimSuffix strings.TrimLeft/TrimRight \
            strings.ToUpper/ToLower unicode.ToUpper/ToLower strings.Index/LastIndex .Before/After",
    adjusters: "strings.TrimSpace strings.Trim strings.TrimPrefix strings.TrimSuffix strings.ToLower \
                strings.ToUpper strings.Replace strings.ReplaceAll bytes.TrimSpace math.Abs math.Round \
                math.Trunc math.Floor math.Ceil filepath.Clean path.Clean slices.Clone maps.Clone .UTC",
    pattern_takers: "regexp.Compile regexp.MustCompile regexp.MatchString regexp.Match",
    complaints: "errors.New errors.Wrap errors.Wrapf panic .Fatal .Fatalf .Fatalln .Panic .Panicf",
    hints: "time.Sleep",
    unseen: ".Lock .Unlock .RLock .RUnlock .Grow .Helper runtime.GC runtime.Gosched runtime.KeepAlive",
    ..Library::EMPTY
};

pub(super) fn is_dull<'a>(outline: &Outline<'a>, node: Node<'a>) -> bool {
    let mut outwards = outline.ancestors(node);
    let (Some(list), Some(holder)) = (outwards.next(), outwards.next()) else { return false };
    match (node.kind(), list.kind()) {
        // It numbers the names, and any change is a build of its own.
        ("const_spec", _) => node.text().contains("iota"),
        ("var_spec", _) => node.field_text("name") == "_",
        ("assignment_statement", _) => node.field_text("left") == "_" && !node.text().contains('('),
        // It frees what no test counts, or else its loss hangs the tests.
        ("defer_statement", _) => ["Close()", "Done()", "Stop()", "Unlock()", "cancel()"]
            .iter()
            .any(|it| node.text().ends_with(it)),
        (_, "literal_element") if outline.field_of(list) == "key" => true,
        // In a package's table of another type, it could have no switch.
        ("int_literal", "literal_element") if outline.owner_of(node).is_none() => {
            let table = outline.ancestors(node).find(|it| it.kind() == "composite_literal");
            table.is_some_and(|it| !it.field_text("type").ends_with("]int"))
        }
        (_, "argument_list") => Call::of(holder).is_some_and(|call| {
            let is_last = call.arguments.last() == Some(&node);
            let is_capacity = call.path == "make"
                && (call.arguments.len() == 3 || call.arguments[0].kind() == "map_type");
            is_last && (is_capacity || call.is_among("strconv.ParseFloat strconv.FormatFloat"))
        }),
        // Beside a failure, the other results mean nothing.
        (_, "expression_list") if holder.role() == Role::Return => {
            list.last_child().is_some_and(|last| {
                let text = last.text();
                last != node
                    && !matches!(node.role(), Role::Name | Role::Call | Role::Binary)
                    && (text == "false"
                        || ["err", "Err", "fmt.Errorf"].iter().any(|it| text.starts_with(it)))
            })
        }
        _ => false,
    }
}
