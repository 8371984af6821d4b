//! Gives everything its place. Only this module knows the layout library, ELK Layered.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use ferrigura_elk::json::{JsonEdge, JsonLabel, JsonNode, JsonPoint, LayoutOptions};

use super::figure::{Arrow, Figure, Shape};
use super::geometry::{Point, Rect, Size};

/// Around a label's text, across and down.
pub const LABEL_INSET: Size = Size { width: 4.0, height: 2.0 };
const PADDING: f64 = 16.0;
/// Along a state's side, for each arrow that meets it.
const ARROW_ROOM: f64 = 12.0;
/// With more arrows, one layout is made, and in haste.
const FEW_ARROWS: usize = 150;

pub struct Layout {
    pub size: Size,
    /// One for each of the figure's nodes.
    pub nodes: Vec<Rect>,
    /// One for each of its arrows.
    pub routes: Vec<Route>,
}

pub struct Route {
    pub points: Vec<Point>,
    pub label: Option<Rect>,
}

/// Why a figure has no layout.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LayoutError {
    /// The library gave an error.
    #[error("{0}")]
    Refused(String),
    /// The library panicked, perhaps with a message.
    #[error("{}", .0.as_deref().unwrap_or("it failed"))]
    Panicked(Option<String>),
    #[error("an arrow was given no route")]
    NoRoute,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Down,
    Right,
}

/// The better of the layouts in the two directions.
pub fn arrange(figure: &Figure) -> Result<Layout, LayoutError> {
    let attempt = |direction| {
        let graph = Graph::new(figure, direction).root();
        let placed = quietly(|| ferrigura_elk::layout(&graph, false))?;
        let placed = placed.map_err(|error| LayoutError::Refused(error.to_string()))?;
        read(figure, &placed.graph).ok_or(LayoutError::NoRoute)
    };
    let Ok(down) = attempt(Direction::Down) else { return attempt(Direction::Right) };
    let right = (figure.arrows.len() <= FEW_ARROWS).then(|| attempt(Direction::Right).ok());
    Ok(right.flatten().filter(|right| right.cost(figure) < down.cost(figure)).unwrap_or(down))
}

impl Layout {
    /// First the arrows that run through a state's text, and then how far a screen must zoom out.
    fn cost(&self, figure: &Figure) -> (usize, f64) {
        let heads = self.nodes.iter().zip(&figure.nodes);
        let heads: Vec<_> = heads.map(|(rect, node)| Rect { size: node.head(), ..*rect }).collect();
        let stretches = self.routes.iter().flat_map(|route| route.points.windows(2));
        let stretches = stretches.map(|ends| {
            Rect::spanning(ends[0].towards(ends[1], 1.0), ends[1].towards(ends[0], 1.0))
        });
        let crossings =
            stretches.filter(|&stretch| heads.iter().any(|head| head.overlaps(stretch)));
        (crossings.count(), self.size.width.max(1.3 * self.size.height))
    }
}

/// Turns a panic into an error, whose message is then not printed as well.
fn quietly<T>(work: impl FnOnce() -> T) -> Result<T, LayoutError> {
    thread_local!(static IS_QUIET: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_QUIET.get() {
                usual(panic);
            }
        }));
    });
    IS_QUIET.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_QUIET.set(false);
    result.map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        LayoutError::Panicked(message.or(panic.downcast_ref::<&str>().copied()).map(String::from))
    })
}

/// A figure as the library wants it. Each node and each edge has its number as its id.
struct Graph<'f> {
    figure: &'f Figure,
    direction: Direction,
    children: Vec<Vec<usize>>,
    degrees: Vec<usize>,
}

impl<'f> Graph<'f> {
    fn new(figure: &'f Figure, direction: Direction) -> Self {
        let top = figure.nodes.len();
        let (mut children, mut degrees) = (vec![Vec::new(); top + 1], vec![0; top]);
        for (index, node) in figure.nodes.iter().enumerate() {
            children[node.parent.unwrap_or(top)].push(index);
        }
        for arrow in &figure.arrows {
            degrees[arrow.from] += 1;
            degrees[arrow.to] += 1;
        }
        Self { figure, direction, children, degrees }
    }

    fn root(&self) -> JsonNode {
        let edges = self.figure.arrows.iter().enumerate().map(edge).collect();
        JsonNode { edges, ..self.container(self.figure.nodes.len(), Size::default()) }
    }

    fn node(&self, index: usize) -> JsonNode {
        let node = &self.figure.nodes[index];
        let mut size = node.head();
        if !self.children[index].is_empty() {
            return self.container(index, size);
        }
        if matches!(node.shape, Shape::State | Shape::Region | Shape::Final) {
            let side =
                if self.direction == Direction::Down { &mut size.width } else { &mut size.height };
            *side = side.max(ARROW_ROOM * (self.degrees[index] as f64 * 0.6 + 1.0));
        }
        let (width, height) = (Some(size.width), Some(size.height));
        JsonNode { id: index.to_string(), width, height, ..JsonNode::default() }
    }

    fn container(&self, index: usize, head: Size) -> JsonNode {
        let top = head.height + PADDING;
        let padding = format!("[top={top},left={PADDING},bottom={PADDING},right={PADDING}]");
        // The library turns a downward graph on its side, but not this size.
        let (direction, least) = match self.direction {
            Direction::Down => ("DOWN", format!("({top},{})", head.width)),
            Direction::Right => ("RIGHT", format!("({},{top})", head.width)),
        };
        let thoroughness = if self.figure.arrows.len() <= FEW_ARROWS { "20" } else { "1" };
        let layout_options = options(&[
            ("algorithm", "elk.layered"),
            ("hierarchyHandling", "INCLUDE_CHILDREN"),
            ("direction", direction),
            ("padding", &padding),
            ("nodeSize.constraints", "MINIMUM_SIZE"),
            ("nodeSize.minimum", &least),
            ("layered.thoroughness", thoroughness),
            ("layered.cycleBreaking.strategy", "DEPTH_FIRST"),
            ("layered.nodePlacement.bk.fixedAlignment", "BALANCED"),
            ("layered.mergeHierarchyEdges", "false"),
            ("layered.spacing.nodeNodeBetweenLayers", "22"),
            ("layered.spacing.edgeNodeBetweenLayers", "16"),
            ("spacing.nodeNode", "24"),
            ("spacing.edgeNode", "16"),
            ("spacing.edgeEdge", "12"),
            ("spacing.edgeLabel", "3"),
            ("spacing.nodeSelfLoop", "20"),
        ]);
        let children = self.children[index].iter().map(|&child| self.node(child)).collect();
        JsonNode { id: index.to_string(), layout_options, children, ..JsonNode::default() }
    }
}

fn edge((index, arrow): (usize, &Arrow)) -> JsonEdge {
    let size = arrow.label.size().grown(2.0 * LABEL_INSET.width, 2.0 * LABEL_INSET.height);
    let label = JsonLabel {
        // A label with no text is given no place.
        text: Some("label".to_owned()),
        width: Some(size.width),
        height: Some(size.height),
        layout_options: options(&[("edgeLabels.inline", &(arrow.from != arrow.to).to_string())]),
        ..JsonLabel::default()
    };
    JsonEdge {
        id: format!("e{index}"),
        sources: vec![arrow.from.to_string()],
        targets: vec![arrow.to.to_string()],
        labels: if arrow.label.is_empty() { Vec::new() } else { vec![label] },
        ..JsonEdge::default()
    }
}

fn options(pairs: &[(&str, &str)]) -> Option<LayoutOptions> {
    Some(pairs.iter().map(|&(key, value)| (format!("elk.{key}"), value.into())).collect())
}

/// The library places each node within its parent, and each edge within its container.
fn read(figure: &Figure, root: &JsonNode) -> Option<Layout> {
    let rect = |origin: Point, [x, y, width, height]: [Option<f64>; 4]| {
        Some(Rect { at: origin.moved(x?, y?), size: Size { width: width?, height: height? } })
    };
    let mut nodes = vec![Rect::default(); figure.nodes.len()];
    let mut pending = vec![(root, Point::default())];
    while let Some((parent, origin)) = pending.pop() {
        for child in &parent.children {
            let placed = rect(origin, [child.x, child.y, child.width, child.height])?;
            nodes[child.id.parse::<usize>().ok()?] = placed;
            pending.push((child, placed.at));
        }
    }
    let routes = root.edges.iter().zip(&figure.arrows).map(|(edge, arrow)| {
        let origin = figure.container(arrow).map_or(Point::default(), |outer| nodes[outer].at);
        let section = edge.sections.first()?;
        let points = [section.start_point?].into_iter().chain(section.bend_points.iter().copied());
        let points = points.chain([section.end_point?]);
        let mut points: Vec<_> = points.map(|JsonPoint { x, y }| origin.moved(x, y)).collect();
        points.dedup_by(|a, b| a.distance(*b) < 0.5);
        let label = edge.labels.first();
        let label = label.and_then(|it| rect(origin, [it.x, it.y, it.width, it.height]));
        (points.len() > 1).then_some(Route { points, label })
    });
    let routes = routes.collect::<Option<_>>()?;
    Some(Layout { size: Size { width: root.width?, height: root.height? }, nodes, routes })
}

#[cfg(test)]
mod tests {
    use super::{LayoutError, quietly};

    #[test]
    fn a_panic_becomes_its_message() {
        let error = LayoutError::Panicked(Some("no layer".into()));
        assert_eq!(quietly(|| panic!("no layer")), Err::<(), _>(error));
        assert_eq!(quietly(|| 1), Ok(1));
    }
}
