//! Points, sizes and rectangles, in pixels from the top left.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rect {
    pub at: Point,
    pub size: Size,
}

impl Point {
    pub fn moved(self, x: f64, y: f64) -> Self {
        Self { x: self.x + x, y: self.y + y }
    }

    pub fn distance(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }

    /// The point this far along the way to another.
    pub fn towards(self, other: Self, distance: f64) -> Self {
        let share = distance / self.distance(other).max(f64::EPSILON);
        self.moved((other.x - self.x) * share, (other.y - self.y) * share)
    }
}

impl Size {
    pub fn grown(self, width: f64, height: f64) -> Self {
        Self { width: self.width + width, height: self.height + height }
    }
}

impl Rect {
    pub fn spanning(a: Point, b: Point) -> Self {
        let size = Size { width: (a.x - b.x).abs(), height: (a.y - b.y).abs() };
        Self { at: Point { x: a.x.min(b.x), y: a.y.min(b.y) }, size }
    }

    pub fn end(self) -> Point {
        self.at.moved(self.size.width, self.size.height)
    }

    pub fn centre(self) -> Point {
        self.at.moved(self.size.width / 2.0, self.size.height / 2.0)
    }

    pub fn overlaps(self, other: Self) -> bool {
        let (end, other_end) = (self.end(), other.end());
        self.at.x < other_end.x
            && other.at.x < end.x
            && self.at.y < other_end.y
            && other.at.y < end.y
    }
}
