//! What a designer means by a curve, as points that can be dragged.

use super::{Line, Plot, Point};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Handle {
    pub name: String,
    pub at: Point,
    /// Whether it can be dragged across, and up. One that can do neither is not shown.
    pub moves: [bool; 2],
}

const ACROSS: [bool; 2] = [true, false];
const UP: [bool; 2] = [false, true];

/// Those of a formula, over this span.
pub(super) fn of(line: Line, [from, to]: [f64; 2]) -> Vec<Handle> {
    let handle = |name: &str, at, moves| Handle { name: name.to_owned(), at, moves };
    let on_line = |name: &str, x| handle(name, [x, line.at(x)], UP);
    match line.plot {
        Plot::LongitudinalFriction | Plot::LateralFriction => {
            let peak = line.peak();
            let slope = (line.at(1e-4 * to) - if from < 0.0 { line.at(0.0) } else { 0.0 }) / (1e-4 * to);
            let half = [0.5 * peak[1] / slope.max(1e-6), 0.5 * peak[1]];
            // A law that grips at once has no slope to drag, and one that only ever rises has no slide.
            let has_slope = peak[0] > 0.005 * to;
            let has_slide = peak[0] < 0.95 * to;
            vec![
                handle("Peak", peak, [has_slope && has_slide, true]),
                handle("First slope", half, [has_slope, false]),
                handle("Sliding grip", [to, line.at(to)], [false, has_slide]),
            ]
        }
        Plot::Spring => {
            let rates = line.blueprint.wheels[line.item].rates;
            let coil = |name, x: f64| handle(name, [x, rates.coil_force(x as f32 / 1e3).into()], UP);
            vec![coil("Rate", 0.4 * to), coil("Progression", 0.75 * to), coil("Preload", 0.0)]
        }
        Plot::Damper => {
            let knees = line.blueprint.wheels[line.item].rates.knees;
            let knee = |name, side: usize| match knees[side] {
                Some(knee) => handle(name, [knee.speed.into(), line.at(knee.speed.into())], [true; 2]),
                None => handle(name, [0.0; 2], [false; 2]),
            };
            vec![
                on_line("Bump", 0.8 * to),
                on_line("Rebound", 0.8 * from),
                knee("Bump knee", 0),
                knee("Rebound knee", 1),
            ]
        }
        Plot::Torque | Plot::Power => vec![handle("Peak", line.peak(), UP), on_line("High revs", 0.9 * to)],
        Plot::SteeringLock => vec![on_line("At rest", 0.0), on_line("At speed", 100.0)],
        Plot::Gears => {
            let gears = Plot::Gears.lines(line.blueprint).into_iter();
            let end = |gear: Line| [gear.span()[1], gear.at(0.999 * gear.span()[1])];
            gears.map(|gear| handle(&format!("Gear {}", gear.item + 1), end(gear), ACROSS)).collect()
        }
    }
}

/// Where all should be once one is dragged `to` a place. The first carries the others with it, and so scales the curve.
pub(super) fn dragged(plot: Plot, handles: &[Handle], index: usize, to: Point) -> Vec<Handle> {
    let mut goals = handles.to_vec();
    let leads = index == 0 && !matches!(plot, Plot::Damper | Plot::Gears);
    for axis in (0..2).filter(|&axis| handles[index].moves[axis]) {
        let from = handles[index].at[axis];
        for goal in goals.iter_mut().filter(|goal| leads && from != 0.0 && goal.moves[axis]) {
            goal.at[axis] *= to[axis] / from;
        }
        goals[index].at[axis] = to[axis];
    }
    goals
}
