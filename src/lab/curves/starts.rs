//! Named shapes for a tyre's curves to start from.

use super::{Line, Point};
use crate::model::{MagicFormula, law::Axis};

pub(crate) struct Start {
    pub name: &'static str,
    pub about: &'static str,
    /// Peak, stiffness, shape and curvature of a Magic Formula, along and across.
    formulas: [[f32; 4]; 2],
}

pub(crate) static STARTS: [Start; 4] = [
    Start {
        name: "Road",
        about: "Peaks near 1, and lets go gently",
        formulas: [[1.1, 20.0, 1.55, 0.4], [1.0, 18.0, 1.35, 0.0]],
    },
    Start {
        name: "Slick",
        about: "High grip at little slip, and a sharp fall after it",
        formulas: [[1.6, 40.0, 1.6, 0.0], [1.55, 38.0, 1.55, -0.5]],
    },
    Start {
        name: "Gravel",
        about: "Low grip that builds slowly, and holds in a slide",
        formulas: [[0.68, 6.5, 1.25, 0.0], [0.62, 5.5, 1.2, -0.5]],
    },
    Start {
        name: "Arcade",
        about: "High grip at once, which a slide hardly costs",
        formulas: [[1.5, 34.0, 1.1, -1.0], [1.4, 32.0, 1.1, -1.0]],
    },
];

impl Start {
    /// Over the span of a line of friction.
    pub fn points(&self, line: Line) -> Vec<Point> {
        let axis = line.plot.slip_axis().unwrap_or(Axis::Longitudinal);
        let [peak, stiffness, shape, curvature] = self.formulas[axis as usize];
        let formula = MagicFormula { peak, stiffness, shape, curvature };
        let slip = |x: f64| if axis == Axis::Lateral { x.to_radians() } else { x } as f32;
        line.places(120).map(|x| [x, formula.at(slip(x)).into()]).collect()
    }
}
