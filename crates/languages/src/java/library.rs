//! Java's standard library and idioms, as the operators need them.

use sneakpath_mutate::dialect::{Library, Outline};
use sneakpath_mutate::syntax::{Call, Node, Role};

pub(super) static LIBRARY: Library = Library {
    pairs: "Math.min/max Math.floor/ceil Collections.min/max Integer.min/max Long.min/max \
            .anyMatch/allMatch .startsWith/endsWith .toUpperCase/toLowerCase .isBefore/isAfter \
            .stripLeading/stripTrailing",
    imported_pairs: "min/max floor/ceil",
    adjusters: ".trim .strip .toLowerCase .toUpperCase .substring .replaceAll .abs .negate .setScale \
                .normalize .reversed Math.abs Math.floor Math.ceil",
    steps: ".filter .sorted .distinct .limit .skip .replace",
    pattern_takers: "Pattern.compile Pattern.matches .matches .replaceAll .replaceFirst .split",
    implied_anchors: ("^$", "find replaceAll replaceFirst split"),
    complaints: "requireNonNull .requireNonNull checkArgument .checkArgument checkState .checkState \
                 checkNotNull .checkNotNull nonNull Validate.isTrue Validate.notNull Assert.notNull",
    hints: ".toArray Thread.sleep",
    unseen: ".ensureCapacity .trimToSize .lock .unlock .flush System.gc",
    hashers: "hashCode",
    texts: "toString",
    singletons: "INSTANCE",
    ..Library::EMPTY
};

/// The annotations that are deleted. A framework acts on them, and a test can see that.
pub(super) const GUARDS: &str = "DenyAll PostAuthorize PostFilter PreAuthorize PreFilter RolesAllowed \
    Secured Transactional Valid Validated";

/// A number that they are made with is a capacity.
const GROWING: &str = "ArrayDeque ArrayList ByteArrayOutputStream ConcurrentHashMap HashMap HashSet \
    LinkedHashMap LinkedHashSet StringBuffer StringBuilder StringWriter Vector";

pub(super) fn is_dull<'a>(outline: &Outline<'a>, node: Node<'a>) -> bool {
    let Some(holder) = outline.parent(node).filter(|it| it.role() == Role::Arguments) else {
        return false;
    };
    match outline.parent(holder) {
        Some(outer) if outer.kind() == "explicit_constructor_invocation" => {
            let class = outline.class_of(node).map_or("", |it| it.field_text("name"));
            (class.ends_with("Exception") || class.ends_with("Error")) && node.text().contains('"')
        }
        outer => {
            let is_number = |it: Node<'a>| match (it.role(), Call::of(it)) {
                (_, Some(call)) => call.is_among(".size .length Math.max Math.min"),
                (role, None) => !matches!(role, Role::Text | Role::Truth),
            };
            outer.and_then(Call::of).is_some_and(|call| call.is_among(GROWING))
                && node.descendants().all(is_number)
        }
    }
}
