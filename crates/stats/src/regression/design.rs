//! From variables and terms to the columns of a regression.

/// A predictor, with a value for each row.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    pub values: Values,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    Numbers(Vec<f64>),
    /// Each row's index into `levels`, of which the first is the reference.
    Categories {
        levels: Vec<String>,
        codes: Vec<usize>,
    },
}

/// The indices of a term's variables: one for a main effect, more for an interaction.
pub type Term = Vec<usize>;

/// A model with an intercept.
#[derive(Clone, Debug)]
pub struct Design<'a> {
    variables: &'a [Variable],
    terms: Vec<Term>,
    rows: usize,
}

pub(crate) struct Column {
    pub name: String,
    /// The intercept has none.
    pub term: Option<usize>,
    pub values: Vec<f64>,
}

impl AsRef<[f64]> for Column {
    fn as_ref(&self) -> &[f64] {
        &self.values
    }
}

impl<'a> Design<'a> {
    /// Each variable must have `rows` values. Main effects go before interactions, and a repeated
    /// term counts once.
    pub fn new(variables: &'a [Variable], terms: &[Term], rows: usize) -> Self {
        let mut design = Self { variables, terms: Vec::new(), rows };
        for term in terms {
            if !design.has(term) {
                design.terms.push(term.clone());
            }
        }
        design.terms.sort_by_key(Vec::len);
        design
    }

    /// An interaction is named `a:b`.
    pub fn term_names(&self) -> Vec<String> {
        let name = |&variable: &usize| self.variables[variable].name.as_str();
        self.terms.iter().map(|term| Vec::from_iter(term.iter().map(name)).join(":")).collect()
    }

    /// How many columns there are, the intercept included, without building them.
    pub fn width(&self) -> usize {
        let of_factor = |term: &Term, variable: usize| match &self.variables[variable].values {
            Values::Numbers(_) => 1,
            Values::Categories { levels, .. } => self.coded(term, variable, levels).len(),
        };
        let of_term =
            |term: &Term| term.iter().map(|&it| of_factor(term, it)).fold(1, usize::saturating_mul);
        self.terms.iter().map(of_term).fold(1, usize::saturating_add)
    }

    fn has(&self, wanted: &[usize]) -> bool {
        self.terms.iter().any(|term| contains(term, wanted) && contains(wanted, term))
    }

    /// The levels that get a column. The reference needs none where the rest of the term is in the
    /// model to stand for it.
    fn coded(&self, term: &Term, variable: usize, levels: &[String]) -> std::ops::Range<usize> {
        let rest = Vec::from_iter(term.iter().copied().filter(|&it| it != variable));
        usize::from(levels.len() > 1 && (rest.is_empty() || self.has(&rest)))..levels.len()
    }

    /// The terms that are part of no interaction, which alone may be tested or removed.
    pub(crate) fn removable(&self) -> impl Iterator<Item = usize> {
        let is_part = |part: &Term| self.terms.iter().any(|it| it != part && contains(it, part));
        (0..self.terms.len()).filter(move |&term| !is_part(&self.terms[term]))
    }

    pub(crate) fn without(&self, term: usize) -> Self {
        let mut smaller = self.clone();
        smaller.terms.remove(term);
        smaller
    }

    /// The intercept is first.
    pub(crate) fn columns(&self) -> Vec<Column> {
        let ones =
            |name: &str, term| Column { name: name.into(), term, values: vec![1.0; self.rows] };
        let mut columns = vec![ones("(intercept)", None)];
        for (index, term) in self.terms.iter().enumerate() {
            let mut products = vec![ones("", Some(index))];
            for &variable in term {
                let factors = self.factors(term, variable);
                let with = |factor| products.iter().map(move |product| product.times(factor));
                products = factors.iter().flat_map(with).collect();
            }
            columns.extend(products);
        }
        columns
    }

    fn factors(&self, term: &Term, variable: usize) -> Vec<(String, Vec<f64>)> {
        let Variable { name, values } = &self.variables[variable];
        match values {
            Values::Numbers(numbers) => vec![(name.clone(), numbers.clone())],
            Values::Categories { levels, codes } => {
                let dummy = |level| codes.iter().map(|&code| f64::from(code == level)).collect();
                let coded = self.coded(term, variable, levels);
                coded.map(|level| (format!("{name}[{}]", levels[level]), dummy(level))).collect()
            }
        }
    }
}

impl Column {
    fn times(&self, (name, values): &(String, Vec<f64>)) -> Self {
        Self {
            name: if self.name.is_empty() { name.clone() } else { format!("{}:{name}", self.name) },
            term: self.term,
            values: self.values.iter().zip(values).map(|(one, other)| one * other).collect(),
        }
    }
}

fn contains(whole: &[usize], part: &[usize]) -> bool {
    part.iter().all(|variable| whole.contains(variable))
}
