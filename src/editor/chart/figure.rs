//! What a plot shows, and where that lies on the screen.

use egui::{Color32, Pos2, Rect};
use egui_plot::PlotTransform;

pub struct Stroke {
    pub name: String,
    pub points: Vec<[f64; 2]>,
    pub colour: Color32,
    pub width: f32,
    pub dashed: bool,
    /// Whether its name is written at its end.
    pub labelled: bool,
    /// Whether the legend lists it.
    pub listed: bool,
    /// Whether the plot is sized to show all of it.
    pub frames: bool,
}

/// In metric units. What comes first is drawn on top.
#[derive(Default)]
pub struct Figure {
    pub title: &'static str,
    pub y_unit: &'static str,
    /// The horizontal axis's name and unit.
    pub x: (&'static str, &'static str),
    pub lines: Vec<Stroke>,
    pub clouds: Vec<(Vec<[f64; 2]>, Color32)>,
    pub dots: Vec<([f64; 2], Color32, f32)>,
    /// Points that the plot is sized to show, although nothing is drawn there.
    pub include: Vec<[f64; 2]>,
    /// Whether both axes have one scale.
    pub square: bool,
    /// Small dots, each of its own colour.
    pub marks: Vec<([f64; 2], Color32)>,
    /// The unit and the ends of the scale that colours them, if one does.
    pub key: Option<(&'static str, [f64; 2])>,
    pub peaks: Vec<([f64; 2], Color32)>,
    /// What it comes to, in words beside its title.
    pub note: String,
    /// A large one has a legend and labels, and can be zoomed and panned.
    pub is_large: bool,
    /// Whether it keeps the last frame's bounds, or a handle would run away from the pointer.
    pub holds_still: bool,
}

impl Figure {
    pub fn new(title: &'static str, y_unit: &'static str, x: (&'static str, &'static str)) -> Self {
        Self { title, y_unit, x, ..Self::default() }
    }

    pub fn line(&mut self, name: impl Into<String>, points: Vec<[f64; 2]>, colour: Color32) -> &mut Stroke {
        self.lines.push_mut(Stroke {
            name: name.into(),
            points,
            colour,
            width: 1.4,
            dashed: false,
            labelled: false,
            listed: false,
            frames: true,
        })
    }

    /// A thinner line, for reference.
    pub fn guide(&mut self, name: impl Into<String>, points: Vec<[f64; 2]>, colour: Color32) -> &mut Stroke {
        let stroke = self.line(name, points, colour.gamma_multiply(0.55));
        stroke.width = 1.0;
        stroke
    }

    /// The span of each axis, for a plot of this width to height.
    pub fn bounds(&self, aspect: f64) -> [[f64; 2]; 2] {
        let [x, y] = [0, 1].map(|axis| {
            let all = || {
                self.lines
                    .iter()
                    .filter(|line| line.frames)
                    .flat_map(|line| &line.points)
                    .chain(&self.include)
                    .map(|point| point[axis])
                    .filter(|part| part.is_finite())
            };
            let low = all().reduce(f64::min).unwrap_or(0.0);
            let high = all().reduce(f64::max).unwrap_or(1.0);
            (low.midpoint(high), (if self.is_large && axis == 1 { 0.58 } else { 0.54 } * (high - low)).max(1e-3))
        });
        let halves = if self.square { [x.1.max(y.1 * aspect), y.1.max(x.1 / aspect)] } else { [x.1, y.1] };
        [[x.0 - halves[0], x.0 + halves[0]], [y.0 - halves[1], y.0 + halves[1]]]
    }
}

/// The outline of the shares of the values, in percent, that lie in each of `BINS` between two ends.
pub fn histogram<const BINS: usize>(values: impl IntoIterator<Item = f64>, [low, high]: [f64; 2]) -> Vec<[f64; 2]> {
    let mut counts = [0.0; BINS];
    values
        .into_iter()
        .for_each(|value| counts[(((value - low) / (high - low) * BINS as f64) as usize).min(BINS - 1)] += 1.0);
    let total = counts.iter().sum::<f64>().max(1.0);
    let edge = |bin: usize| low + (high - low) * bin as f64 / BINS as f64;
    let steps = counts
        .iter()
        .enumerate()
        .flat_map(|(bin, count)| [bin, bin + 1].map(|side| [edge(side), 100.0 * count / total]));
    [[low, 0.0]].into_iter().chain(steps).chain([[high, 0.0]]).collect()
}

/// A figure on the screen.
pub struct Drawn {
    pub response: egui::Response,
    pub(super) transform: PlotTransform,
    /// From metric to the units on show.
    pub(super) factors: [f64; 2],
}

impl Drawn {
    pub fn frame(&self) -> Rect {
        *self.transform.frame()
    }

    pub fn place(&self, [x, y]: [f64; 2]) -> Pos2 {
        self.transform.position_from_point(&[x * self.factors[0], y * self.factors[1]].into())
    }

    pub fn value(&self, place: Pos2) -> [f64; 2] {
        let point = self.transform.value_from_position(place);
        [point.x / self.factors[0], point.y / self.factors[1]]
    }
}
