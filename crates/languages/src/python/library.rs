//! Python's standard library and idioms, as the operators need them.

use sneakpath_mutate::dialect::{Library, Outline, is_listed};
use sneakpath_mutate::syntax::{Call, Node, Role};

pub(super) static LIBRARY: Library = Library {
    pairs: "min/max any/all math.floor/ceil .startswith/endswith .upper/lower .lstrip/rstrip \
            .ljust/rjust .find/rfind .partition/rpartition .removeprefix/removesuffix \
            .union/intersection .issubset/issuperset heapq.nlargest/nsmallest",
    imported_pairs: "floor/ceil bisect_left/bisect_right",
    adjusters: ".strip .lstrip .rstrip .lower .upper .casefold .title .capitalize .replace .copy \
                .removeprefix .removesuffix .zfill .resolve .expanduser abs round sorted reversed \
                math.floor math.ceil copy.copy copy.deepcopy deepcopy",
    steps: ".filter .exclude .order_by .distinct .where .limit .dropna",
    conversions: "cast typing.cast t.cast bool int float str bytes list tuple iter len type id repr \
                  isinstance issubclass super enumerate range print .items .keys .values",
    pattern_takers: "re.compile re.match re.fullmatch re.search re.sub re.subn re.split re.findall \
                     re.finditer",
    implied_anchors: ("^", "search sub subn findall finditer"),
    complaints: "warn .warn exit sys.exit .fail .abort abort",
    hints: "time.sleep asyncio.sleep lru_cache functools.lru_cache",
    unseen: "TypeVar typing.TypeVar t.TypeVar ParamSpec typing.ParamSpec TypeVarTuple NewType \
             typing.NewType NamedTuple typing.NamedTuple TypedDict typing.TypedDict assert_never \
             assert_type gc.collect .acquire .release .flush __all__.append __all__.extend",
    plain_decorators: "property setter getter deleter staticmethod classmethod abstractmethod overload \
                       override final wraps dataclass contextmanager asynccontextmanager cache lru_cache \
                       cached_property runtime_checkable no_type_check unique total_ordering jit njit",
    hashers: "__hash__",
    debug_texts: "__repr__",
    texts: "__str__",
    class_parameters: "cls",
    ..Library::EMPTY
};

/// What can be subscripted only to make a type.
const GENERICS: &str = "Annotated Callable ClassVar Dict Final Generic Iterable List Literal Mapping \
    Optional Protocol Sequence Set Tuple Type Union dict frozenset list set tuple type";

const FIXED_FOR_A_RUN: &str = "TYPE_CHECKING sys.version_info sys.platform os.name";

pub(super) fn is_dull<'a>(outline: &Outline<'a>, node: Node<'a>) -> bool {
    let last_name = |path: &'a str| path.rsplit('.').next().unwrap_or_default();
    let is_cast = |it: &Call<'_>| it.last_name() == "cast" && it.arguments.len() == 2;
    let is_type_in_cast = outline.field_of(node).is_empty()
        && outline
            .ancestors(node)
            .nth(1)
            .and_then(Call::of)
            .is_some_and(|it| is_cast(&it) && it.arguments[0] == node);
    is_type_in_cast
        || match node.kind() {
            "assignment" | "augmented_assignment" => {
                let (target, value) = (node.field_text("left"), node.field("right"));
                let cast = value.and_then(Call::of).filter(is_cast);
                matches!(target, "__all__" | "TYPE_CHECKING")
                    || node.field_text("type").ends_with("TypeAlias")
                    || cast.is_some_and(|it| it.arguments[1].text() == target)
            }
            // Mostly that of `object`, which does nothing.
            "call" if node.text() == "super().__init__()" => true,
            "subscript" => is_listed(last_name(node.field_text("value")), GENERICS),
            // A union of types.
            "binary_operator" => node.operator() == "|" && node.children().into_iter().any(is_type),
            "decorated_definition" => node.children().iter().any(|it| {
                it.kind() == "decorator"
                    && last_name(it.text().trim_start_matches('@')) == "overload"
            }),
            "raise_statement" => {
                node.text().contains("NotImplementedError")
                    && outline.ancestors(node).nth(1).is_some_and(|it| it.role() == Role::Function)
            }
            "if_statement" => {
                node.field_text("condition").ends_with("TYPE_CHECKING")
                    && node.field("alternative").is_none()
            }
            // One run of the tests sees one side of it.
            _ => {
                outline.field_of(node) == "condition"
                    && node.descendants().any(|it| is_listed(it.text(), FIXED_FOR_A_RUN))
            }
        }
}

fn is_type(node: Node<'_>) -> bool {
    let name = node.text().split('[').next().unwrap_or_default();
    is_listed(name, "None bool bytes float int str") || is_listed(name, GENERICS)
}
