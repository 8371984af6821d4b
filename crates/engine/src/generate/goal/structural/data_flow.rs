//! The `all-uses` and `all-defs` criteria, after Rapps and Weyuker.
//!
//! Which uses a definition reaches is read off the explored graph, so that every goal has a test.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use sneakpath_model::{Expr, Mark, Model, Op, Span, Statement, StatementId, VariableId};

use super::Part;
use crate::explore::guard::explicit_guard;
use crate::explore::monitor::{Flow, Monitor};
use crate::explore::space::{Node, StateSpace};
use crate::generate::goal::Goals;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Demand {
    EachUse,
    SomeUse,
}

/// A guard, a statement or a start value.
#[derive(Clone, Copy)]
struct FlowSite<'m> {
    span: Span,
    statement: Option<&'m Statement>,
    /// The mark of the transition or the action that it belongs to.
    owner: Mark,
}

impl FlowSite<'_> {
    fn describe(&self, model: &Model) -> String {
        let line = model.locate(self.span).1;
        match (self.statement, self.owner) {
            (Some(statement), _) if statement.blocks.is_empty() => {
                format!("`{}` (line {line})", model.show_statement(statement))
            }
            (Some(statement), _) => {
                let exprs: Vec<_> = statement.exprs.iter().map(|it| model.show_expr(it)).collect();
                format!("`{}` (line {line})", exprs.join(".."))
            }
            (None, Mark::Fired(transition)) => {
                format!("the guard of {} (line {line})", model.show_transition(transition))
            }
            (None, _) => "its start value".to_owned(),
        }
    }
}

/// By the mark that a step leaves there.
type FlowSites<'m> = IndexMap<Mark, FlowSite<'m>, FxBuildHasher>;

struct Code<'m> {
    definitions: Vec<FlowSites<'m>>,
    /// Of each variable and each parameter.
    uses: FxHashMap<Op, FlowSites<'m>>,
}

impl<'m> Code<'m> {
    fn of(model: &'m Model) -> Self {
        let start =
            |span| (Mark::Started, FlowSite { span, statement: None, owner: Mark::Started });
        let definitions = model.variables.iter().map(|it| FlowSites::from_iter([start(it.span)]));
        let mut code = Self { definitions: definitions.collect(), uses: FxHashMap::default() };
        for transition in model.transition_ids() {
            if let Some(guard) = explicit_guard(model, transition).condition() {
                let (owner, span) = (Mark::Fired(transition), model[transition].span);
                code.add_uses(guard, owner, FlowSite { span, statement: None, owner });
            }
        }
        let statements = model.action_ids().flat_map(|action| {
            Statement::walk(&model[action].statements).map(move |statement| (action, statement))
        });
        for (id, (action, statement)) in statements.enumerate() {
            let site = FlowSite {
                span: statement.span,
                statement: Some(statement),
                owner: Mark::Ran(action),
            };
            let mark = Mark::Executed(StatementId::new(id));
            statement.exprs.iter().for_each(|expr| code.add_uses(expr, mark, site));
            if let Some((variable, _)) = statement.assignment() {
                code.definitions[variable.index()].insert(mark, site);
            }
        }
        code
    }

    fn add_uses(&mut self, expr: &Expr, mark: Mark, site: FlowSite<'m>) {
        for part in expr.walk().filter(|it| matches!(it.op, Op::Variable(_) | Op::Parameter(..))) {
            self.uses.entry(part.op).or_default().insert(mark, site);
        }
    }
}

/// What a step does with one variable. Definitions and uses go by their positions.
#[derive(Default)]
struct Passage {
    /// The uses of the value from before the step.
    exposed: Vec<usize>,
    last_definition: Option<usize>,
}

/// For each definition, the uses that it reaches in the explored graph.
fn reached(
    space: &StateSpace<'_>,
    definitions: &FlowSites<'_>,
    uses: &FlowSites<'_>,
) -> Vec<FixedBitSet> {
    let mut reached = vec![FixedBitSet::with_capacity(uses.len()); definitions.len()];
    let mut passage_of = |marks: &[Mark]| {
        let mut passage = Passage::default();
        for mark in marks {
            match (uses.get_index_of(mark), passage.last_definition) {
                (Some(used), Some(definition)) => reached[definition].insert(used),
                (used, _) => passage.exposed.extend(used),
            }
            passage.last_definition = definitions.get_index_of(mark).or(passage.last_definition);
        }
        passage
    };
    let reset = passage_of(space.start_marks());
    let passages: Vec<_> = space.labels().map(|label| passage_of(&label.marks)).collect();
    let edges_of = |node: Node| {
        let edges = space.edges(node).into_iter().flatten();
        edges.map(|edge| (edge.target, &passages[edge.label.index()]))
    };
    let mut fresh = vec![Vec::new(); definitions.len()];
    for (target, passage) in space.nodes().flat_map(edges_of).chain([(Node::START, &reset)]) {
        passage.last_definition.inspect(|&definition| fresh[definition].push(target));
    }
    for (reached, mut pending) in reached.iter_mut().zip(fresh) {
        let mut seen = FixedBitSet::with_capacity(space.len());
        pending.retain(|node| !seen.put(node.index()));
        while let Some(node) = pending.pop() {
            for (target, passage) in edges_of(node) {
                reached.extend(passage.exposed.iter().copied());
                if passage.last_definition.is_none() && !seen.put(target.index()) {
                    pending.push(target);
                }
            }
        }
    }
    reached
}

pub(super) fn list(space: &StateSpace<'_>, demand: Demand, goals: &mut Goals<'_>) {
    let code = Code::of(space.model());
    if demand == Demand::EachUse && !code.uses.is_empty() {
        goals.admit_unexplored(space, "pair of a definition and a use");
    }
    let mut room = space.budget().mutants();
    for variable in space.model().variable_ids() {
        list_variable(space, &code, variable, demand, &mut room, goals);
    }
    list_parameters(space, &code, demand, goals);
}

fn list_variable(
    space: &StateSpace<'_>,
    code: &Code<'_>,
    variable: VariableId,
    demand: Demand,
    room: &mut usize,
    goals: &mut Goals<'_>,
) {
    let (model, none) = (space.model(), FlowSites::default());
    let (name, sites) = (&model[variable].name, &code.definitions[variable.index()]);
    let uses = code.uses.get(&Op::Variable(variable)).unwrap_or(&none);
    let marks = |sites: &FlowSites<'_>| Arc::new(sites.keys().copied().collect::<FxHashSet<_>>());
    let (definitions, all_uses) = (marks(sites), marks(uses));
    for ((&definition, from), reached) in sites.iter().zip(reached(space, sites, uses)) {
        let mut add = |to: &str, uses: Option<Arc<FxHashSet<Mark>>>| {
            let words = format!("`{name}` from {} to {to}", from.describe(model));
            let definitions = Arc::clone(&definitions);
            let flow = uses.map(|uses| Monitor::Flow(Flow { definition, uses, definitions }));
            goals.add_part(Part::Code { words, span: from.span, owner: from.owner }, flow);
        };
        if demand == Demand::SomeUse {
            add("some use", (!reached.is_clear()).then(|| Arc::clone(&all_uses)));
            continue;
        }
        let count = reached.count_ones(..);
        let listed = count.min(*room);
        for (&mark, to) in reached.ones().take(listed).filter_map(|at| uses.get_index(at)) {
            add(&to.describe(model), Some(Arc::new(FxHashSet::from_iter([mark]))));
        }
        *room -= listed;
        goals.current().1 += count - listed;
    }
}

/// A transition defines its input's parameters, and nothing can define them again.
fn list_parameters(space: &StateSpace<'_>, code: &Code<'_>, demand: Demand, goals: &mut Goals<'_>) {
    let model = space.model();
    let seen: FxHashSet<_> = space.all_marks().flatten().collect();
    for transition in model.transition_ids() {
        let Some(input) = model[transition].sole_trigger() else { continue };
        let (owner, span) = (Mark::Fired(transition), model[transition].span);
        let own = [owner, Mark::Ran(model[transition].action)];
        for (position, parameter) in model[input].parameters.iter().enumerate() {
            let uses = code.uses.get(&Op::Parameter(input, position)).into_iter().flatten();
            let uses: Vec<_> = uses.filter(|(_, site)| own.contains(&site.owner)).collect();
            let mut add = |to: &str, marks: Box<[Mark]>| {
                let words = format!("`{}` from {} to {to}", parameter.name, model[input].name);
                goals.add_part(Part::Code { words, span, owner }, [Monitor::AnyOf(owner, marks)]);
            };
            if demand == Demand::EachUse {
                for (&mark, site) in uses.into_iter().filter(|(mark, _)| seen.contains(mark)) {
                    add(&site.describe(model), [mark].into());
                }
            } else if !uses.is_empty() {
                let to = format!("some use in {}", model.show_transition(transition));
                add(&to, uses.into_iter().map(|(&mark, _)| mark).collect());
            }
        }
    }
}
