//! A figure in its places, as SVG.

use sneakpath_formats::xml_text;
use sneakpath_model::counted;

use super::figure::{Figure, INSET, Node, Shape};
use super::geometry::{Point, Rect, Size};
use super::layout::{LABEL_INSET, Layout};
use super::text::{self, Covered, LINE_HEIGHT, Text};
use super::visits::Visits;

const STYLE: &str = include_str!("style.css");
/// From the top of a line of text.
const BASELINE: f64 = 11.5;
const BEND_RADIUS: f64 = 8.0;
const ARROWHEAD: Size = Size { width: 7.0, height: 9.0 };
const LEGEND_ROW: f64 = 22.0;
const LEGEND_TEXT_LEFT: f64 = 92.0;

pub fn render(name: &str, figure: &Figure, layout: &Layout, visits: Option<&Visits>) -> String {
    let legend = visits.map(legend).unwrap_or_default();
    let legend_widths = legend.iter().map(|(row, _)| LEGEND_TEXT_LEFT + text::width(row) + 16.0);
    let width = legend_widths.fold(layout.size.width, f64::max).ceil();
    let height = (layout.size.height + legend.len() as f64 * (LEGEND_ROW + 6.0)).ceil();
    let mut svg = Svg(String::new());
    svg.add(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="sneakpath" role="img" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
    ));
    svg.add(format!("<title>{}</title>\n<style>\n{STYLE}</style>", xml_text(name)));
    svg.add(format!(r#"<rect class="paper" width="{width}" height="{height}"/>"#));

    let mut is_outer = vec![false; figure.nodes.len()];
    figure.nodes.iter().filter_map(|node| node.parent).for_each(|outer| is_outer[outer] = true);
    for ((node, &rect), is_outer) in figure.nodes.iter().zip(&layout.nodes).zip(is_outer) {
        svg.node(node, rect, is_outer);
    }
    let arrows = figure.arrows.iter().zip(&layout.routes);
    for (arrow, route) in arrows.clone() {
        svg.arrow(&route.points, arrow.covered);
    }
    for (arrow, rect) in arrows.filter_map(|(arrow, route)| Some((arrow, route.label?))) {
        svg.add(r#"<g class="label">"#);
        svg.rect(rect, 3.0);
        svg.text(&arrow.label, rect.at.moved(LABEL_INSET.width, LABEL_INSET.height), "text");
        svg.add("</g>");
    }
    for (index, (row, covered)) in legend.iter().enumerate() {
        let at = Point { x: 16.0, y: layout.size.height + index as f64 * LEGEND_ROW };
        svg.legend_row(row, Some(*covered), at);
    }
    svg.add("</svg>");
    svg.0
}

fn legend(visits: &Visits) -> Vec<(String, bool)> {
    let row = |(label, covered)| {
        let [states, transitions] = visits.count(covered);
        let (states, transitions) = (counted(states, "state"), counted(transitions, "transition"));
        (format!("{label}: {states}, {transitions}"), covered)
    };
    [("covered", true), ("not covered", false)].map(row).into()
}

fn coverage_class(covered: Covered) -> &'static str {
    match covered {
        None => "plain",
        Some(true) => "covered",
        Some(false) => "missed",
    }
}

fn pair(Point { x, y }: Point) -> String {
    format!("{x:.1},{y:.1}")
}

struct Svg(String);

impl Svg {
    fn add(&mut self, line: impl AsRef<str>) {
        self.0.extend([line.as_ref(), "\n"]);
    }

    fn rect(
        &mut self,
        Rect { at: Point { x, y }, size: Size { width, height } }: Rect,
        radius: f64,
    ) {
        self.add(format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius}"/>"#
        ));
    }

    fn line_of_text(&mut self, text: &str, covered: Covered, top_left: Point) {
        let (Point { x, y }, class) = (top_left.moved(0.0, BASELINE), coverage_class(covered));
        self.add(format!(
            r#"<text class="{class}" x="{x:.1}" y="{y:.1}">{}</text>"#,
            xml_text(text)
        ));
    }

    fn text(&mut self, text: &Text, top_left: Point, class: &str) {
        self.add(format!(r#"<g class="{class}">"#));
        if !text.whole.is_empty() {
            let entries: Vec<_> = text.whole.iter().map(|entry| xml_text(entry)).collect();
            self.add(format!("<title>{}</title>", entries.join("\n")));
        }
        for (index, line) in text.lines.iter().enumerate() {
            let at = top_left.moved(line.indent, index as f64 * LINE_HEIGHT);
            self.line_of_text(&line.text, line.covered, at);
        }
        self.add("</g>");
    }

    fn node(&mut self, node: &Node, rect: Rect, is_outer: bool) {
        let shape = match node.shape {
            Shape::State => "state",
            Shape::Region => "region",
            Shape::Final => "final",
            Shape::History => "history",
            Shape::Start | Shape::Fork => "dot",
        };
        let outer = if is_outer { " outer" } else { "" };
        self.add(format!(r#"<g class="node {shape}{outer} {}">"#, coverage_class(node.covered)));
        match node.shape {
            Shape::History | Shape::Start | Shape::Fork => {
                let (Point { x, y }, radius) = (rect.centre(), rect.size.width / 2.0);
                self.add(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}"/>"#));
            }
            Shape::State | Shape::Region => self.rect(rect, 9.0),
            Shape::Final => {
                self.rect(rect, 12.0);
                self.rect(
                    Rect { at: rect.at.moved(3.5, 3.5), size: rect.size.grown(-7.0, -7.0) },
                    9.0,
                );
            }
        }
        if !node.name.is_empty() {
            self.contents(node, rect, is_outer);
        }
        self.add("</g>");
    }

    fn contents(&mut self, node: &Node, rect: Rect, is_outer: bool) {
        let name = node.name.size();
        let centred = rect.centre().moved(-name.width / 2.0, -name.height / 2.0);
        let corner = rect.at.moved(INSET.width, INSET.height);
        let at = match (is_outer, node.body.is_empty()) {
            (true, _) => corner,
            (false, true) => centred,
            (false, false) => Point { y: corner.y, ..centred },
        };
        self.text(&node.name, at, "name");
        let rule = rect.at.moved(0.0, node.name_height());
        if node.shape != Shape::Region && (is_outer || !node.body.is_empty()) {
            self.add(format!(r#"<path d="M{}h{:.1}"/>"#, pair(rule), rect.size.width));
        }
        if !node.body.is_empty() {
            self.text(&node.body, rule.moved(INSET.width, 0.75 * INSET.height), "text");
        }
    }

    fn arrow(&mut self, points: &[Point], covered: Covered) {
        let (before, tip) = (points[points.len() - 2], points[points.len() - 1]);
        let base = tip.towards(before, ARROWHEAD.height);
        let mut path = format!("M{}", pair(points[0]));
        for bend in points.windows(3) {
            let (from, corner, to) = (bend[0], bend[1], bend[2]);
            let radius = BEND_RADIUS.min(corner.distance(from).min(corner.distance(to)) / 2.0);
            let [start, end] = [from, to].map(|other| pair(corner.towards(other, radius)));
            path += &format!("L{start}Q{} {end}", pair(corner));
        }
        let share = ARROWHEAD.width / ARROWHEAD.height / 2.0;
        let (across, down) = ((base.y - tip.y) * share, (tip.x - base.x) * share);
        let head = [tip, base.moved(across, down), base.moved(-across, -down)].map(pair).join(" ");
        self.add(format!(
            r#"<g class="arrow {}"><path d="{path}L{}"/><polygon points="{head}"/></g>"#,
            coverage_class(covered),
            pair(base),
        ));
    }

    fn legend_row(&mut self, row: &str, covered: Covered, at: Point) {
        self.add(format!(r#"<g class="legend"><g class="node {}">"#, coverage_class(covered)));
        self.rect(Rect { at, size: Size { width: 26.0, height: LINE_HEIGHT } }, 4.0);
        self.add("</g>");
        self.arrow(&[34.0, 68.0].map(|x| at.moved(x, LINE_HEIGHT / 2.0)), covered);
        self.line_of_text(row, covered, Point { x: LEGEND_TEXT_LEFT, ..at });
        self.add("</g>");
    }
}
