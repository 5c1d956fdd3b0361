//! A piecewise linear curve.

/// Points joined by straight lines, flat beyond both ends. They ascend in x.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub struct Curve(Vec<(f32, f32)>);

impl Curve {
    /// A curve through these points.
    pub fn new(points: impl Into<Vec<(f32, f32)>>) -> Self {
        Self(points.into())
    }

    /// The points, as (x, y).
    pub fn points(&self) -> &[(f32, f32)] {
        &self.0
    }

    /// The curve's height at `x`.
    #[inline]
    pub fn at(&self, x: f32) -> f32 {
        match self.0.iter().position(|point| point.0 > x) {
            None => self.0.last().map_or(0.0, |point| point.1),
            Some(0) => self.0[0].1,
            Some(next) => {
                let ((x0, y0), (x1, y1)) = (self.0[next - 1], self.0[next]);
                y0 + (y1 - y0) * (x - x0) / (x1 - x0)
            }
        }
    }

    /// The first of the highest points.
    pub(crate) fn peak(&self) -> (f32, f32) {
        self.0.iter().copied().reduce(|best, point| if point.1 > best.1 { point } else { best }).unwrap_or_default()
    }
}
