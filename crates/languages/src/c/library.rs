//! C's standard library and idioms, as the operators need them.

use sneakpath_mutate::dialect::{Library, Outline};
use sneakpath_mutate::syntax::{Call, Node, Role};

pub(super) static LIBRARY: Library = Library {
    pairs: "fmin/fmax fminf/fmaxf floor/ceil floorf/ceilf toupper/tolower isupper/islower strchr/strrchr",
    imported_pairs: "MIN/MAX min/max",
    adjusters: "abs labs llabs fabs fabsf round trunc floor ceil toupper tolower htons htonl ntohs ntohl",
    pattern_takers: "regcomp",
    complaints: "die fatal panic err errx warn warnx",
    hints: "malloc calloc realloc alloca sleep usleep __builtin_expect",
    unseen: "assert static_assert _Static_assert fflush pthread_mutex_lock pthread_mutex_unlock va_end UNUSED",
    ..Library::EMPTY
};

pub(super) fn is_dull<'a>(outline: &Outline<'a>, node: Node<'a>) -> bool {
    let is_statement = outline.parent(node).is_some_and(|it| it.role() == Role::Effect);
    match node.kind() {
        // `(void) unused;`
        "cast_expression" => {
            node.field_text("type") == "void"
                && node.field("value").is_some_and(|it| it.role() == Role::Name)
        }
        // No ordinary test runs out of memory.
        "if_statement" => checks_allocation(outline, node),
        // No ordinary test sees a leak.
        _ => {
            is_statement
                && Call::of(node).is_some_and(|call| {
                    let name = call.last_name().to_lowercase();
                    name.ends_with("free") || name == "deallocate"
                })
        }
    }
}

/// Whether it is an `if (p == NULL)` just after `p` is allocated.
fn checks_allocation<'a>(outline: &Outline<'a>, branch: Node<'a>) -> bool {
    let Some(test) = branch.field("condition").map(Node::unbracketed) else { return false };
    let pointer = match test.children()[..] {
        [only] if test.operator() == "!" => only,
        [left, right] if test.operator() == "==" && right.text() == "NULL" => left,
        _ => return false,
    };
    let allocates =
        |call: Call<'_>| call.last_name().contains("alloc") || call.last_name().ends_with("strdup");
    branch.field("alternative").is_none()
        && outline.before(branch).is_some_and(|before| {
            before.descendants().any(|it| it.text() == pointer.text())
                && before.descendants().filter_map(Call::of).any(allocates)
        })
}
