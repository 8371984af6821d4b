use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::time::Duration;

pub enum Hue {
    Red,
    Blue,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Point {
    x: u8,
    is_far: bool,
}

impl Point {
    pub fn new(is_far: bool, x: u8) -> Self {
        Self { x, is_far }
    }

    pub fn x(&self) -> u8 {
        self.x
    }

    pub fn is_far(&self) -> bool {
        self.is_far
    }
}

#[derive(Default)]
pub struct Spot {
    pub x: u8,
    pub far: bool,
    visits: u32,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub u8);

pub struct Label<'a> {
    pub text: &'a str,
    pub hue: Option<Hue>,
    pub marks: Vec<Mark>,
    pub at: Box<Point>,
    pub left: Duration,
    pub note: String,
}

pub struct Session;

pub enum Event {
    Opened(Rc<Session>),
}

type Table = BTreeMap<Mark, u8>;

#[derive(Default)]
pub struct Forms;

impl Forms {
    pub fn flip(&mut self, point: &Point) -> Point {
        Point::new(!point.is_far, 1 - point.x)
    }

    pub fn flip_again(&self, (x, is_far): (u8, bool)) -> (u8, bool) {
        (1 - x, !is_far)
    }

    pub fn flip_more(&self, spot: Option<&Spot>) -> Option<Box<Spot>> {
        spot.map(|it| Box::new(Spot { x: 1 - it.x, far: !it.far, visits: it.visits + 1 }))
    }

    pub fn relabel<'a>(&self, label: Label<'a>) -> Label<'a> {
        label
    }

    pub fn word(&self, is_there: bool) -> Option<&str> {
        is_there.then_some("a")
    }

    pub fn same(&self, table: Table) -> Rc<Table> {
        Rc::new(table)
    }

    pub fn keys(&self, map: HashMap<Point, u8>) -> impl Iterator<Item = Point> {
        map.into_keys()
    }

    pub fn open(&self) -> Event {
        Event::Opened(Rc::new(Session))
    }

    pub fn same_session<'a>(&self, session: &'a Rc<Session>) -> &'a Rc<Session> {
        session
    }

    pub fn name(&self) -> &str {
        "007"
    }

    pub fn is_name(&self, name: &str) -> bool {
        name == "007"
    }
}
