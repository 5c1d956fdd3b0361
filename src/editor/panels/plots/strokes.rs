//! Draws a trace with as few triangles as the eye allows.

use egui::{Color32, Mesh, Pos2, Shape, Stroke, pos2};

/// How far above or below its true place a line may be drawn, in points.
const TOLERANCE: f32 = 0.2;
/// A trace with more turns than this in each point of its width is solid to the eye.
const SOLID: f32 = 0.5;
/// The width of a band's columns, in points.
const COLUMN: f32 = 1.5;
const ANY_SLOPE: [f32; 2] = [-1e9, 1e9];

/// `points` go from left to right.
pub fn shape(points: &[Pos2], stroke: Stroke) -> Shape {
    match points {
        [first, .., last] if turns(points) as f32 > SOLID * (last.x - first.x).max(20.0) => band(points, stroke).into(),
        _ => Shape::line(corners(points.iter().copied()), stroke),
    }
}

/// The peaks and troughs that are large enough to be drawn.
fn turns(points: &[Pos2]) -> usize {
    let is_turn = |[a, b, c]: &&[Pos2; 3]| (b.y - a.y) * (b.y - c.y) > TOLERANCE * TOLERANCE;
    points.array_windows().filter(is_turn).count()
}

/// Leaves out each point that a straight line between the others passes.
fn corners(mut points: impl Iterator<Item = Pos2>) -> Vec<Pos2> {
    let Some(mut from) = points.next() else { return Vec::new() };
    // The slopes of the lines from the last corner that pass every point since.
    let (mut corners, mut before, mut slopes) = (Vec::with_capacity(128), from, ANY_SLOPE);
    corners.push(from);
    for point in points {
        let (run, rise) = (point.x - from.x, point.y - from.y);
        if before != from && !(slopes[0] * run..=slopes[1] * run).contains(&rise) {
            (from, slopes) = (*corners.push_mut(before), ANY_SLOPE);
        }
        let (per_run, rise) = (1.0 / (point.x - from.x).max(1e-3), point.y - from.y);
        let (low, high) = ((rise - TOLERANCE) * per_run, (rise + TOLERANCE) * per_run);
        (before, slopes) = (point, [slopes[0].max(low), slopes[1].min(high)]);
    }
    corners.push(before);
    corners
}

/// The area between the highest and the lowest points, which a line would cover many times over.
fn band(points: &[Pos2], Stroke { width, color }: Stroke) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.reserve_vertices(2 * points.len());
    mesh.reserve_triangles(2 * points.len());
    let mut before = points[0].y;
    for column in points.chunk_by(|a, b| (a.x / COLUMN) as i32 == (b.x / COLUMN) as i32) {
        let (top, bottom) = column.iter().fold((before, before), |(top, bottom), at| (top.min(at.y), bottom.max(at.y)));
        edge(&mut mesh, [top - width / 2.0, bottom + width / 2.0].map(|y| pos2(column[0].x, y)), color);
        before = column[column.len() - 1].y;
    }
    mesh
}

/// Extends a strip to these two points.
fn edge(mesh: &mut Mesh, ends: [Pos2; 2], colour: Color32) {
    let next = mesh.vertices.len() as u32;
    ends.into_iter().for_each(|end| mesh.colored_vertex(end, colour));
    if next > 0 {
        mesh.indices.extend([next - 2, next - 1, next, next - 1, next, next + 1]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_straight_stretch_is_one_line_and_a_spike_is_kept() {
        let height = |x: u16| if x == 50 { 40.0 } else { f32::from(x) / 4.0 };
        let corners = corners((0..=100).map(|x| pos2(x.into(), height(x))));
        assert_eq!(corners, [0, 49, 50, 51, 100].map(|x| pos2(x.into(), height(x))));
    }

    #[test]
    fn a_dense_zigzag_is_a_band_from_trough_to_peak_and_a_faint_one_is_a_line() {
        let zigzag = |height: f32| {
            let points: Vec<_> = (0..200_u16).map(|x| pos2(x.into(), height * f32::from(x % 2))).collect();
            shape(&points, Stroke::new(2.0, Color32::WHITE))
        };
        let Shape::Mesh(band) = zigzag(30.0) else { panic!("it is a line") };
        assert_eq!(band.calc_bounds().y_range(), egui::Rangef::new(-1.0, 31.0));
        assert!(matches!(zigzag(0.05), Shape::Path(line) if line.points.len() == 2));
    }

    #[test]
    fn a_curve_is_followed_within_the_tolerance() {
        let points: Vec<_> = (0..600_u16).map(|x| pos2(x.into(), 30.0 * (f32::from(x) / 40.0).sin())).collect();
        let corners = corners(points.iter().copied());
        for point in &points[1..] {
            let after = corners.partition_point(|corner| corner.x < point.x);
            let [a, b] = [corners[after - 1], corners[after]];
            assert!((a.lerp(b, (point.x - a.x) / (b.x - a.x)).y - point.y).abs() < TOLERANCE + 1e-3);
        }
        assert!(corners.len() < points.len() / 5);
    }
}
