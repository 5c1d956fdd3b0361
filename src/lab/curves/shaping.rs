//! From what is done to a curve to the edit of the file that does it.

use std::cell::OnceCell;

use serde_json::Value;

use super::{
    Line, Plot, Point, between,
    handles::{self, Handle},
    keys::{self, Changes, Key},
    table::Table,
};
use crate::{
    Document,
    model::{Blueprint, Grip, Path, Tyre, units::RPM, wheel_plan::WheelPlan},
};

/// How much it matters that the handles which are not dragged stay where they should.
const HELD: f64 = 0.1;

/// One curve of one tune, ready to be shaped. Every edit that it gives is from that tune.
pub(crate) struct Shaper {
    document: Document,
    plot: Plot,
    /// The wheels that it is for. A curve that is not of wheels has one item.
    items: Vec<usize>,
    table: Option<Table>,
    /// Only keys at or below this may change.
    within: Path,
    keys: OnceCell<Vec<Key>>,
}

impl Shaper {
    /// For the wheels of one axle, counted from the front, or of all.
    pub fn new(document: &Document, plot: Plot, axle: Option<usize>) -> Option<Self> {
        let blueprint = document.blueprint();
        let items = match (plot.is_of_wheels(), axle) {
            (false, _) => vec![0],
            (true, Some(axle)) => blueprint.rows().get(axle)?.clone(),
            (true, None) => blueprint.rows().concat(),
        };
        plot.exists(blueprint).then(|| Self::of_items(document, plot, items, Path::ROOT))
    }

    pub(super) fn of_items(document: &Document, plot: Plot, items: Vec<usize>, within: Path) -> Self {
        let lines: Vec<Line> = items.iter().map(|&item| plot.line(document.blueprint(), item)).collect();
        let has_table = plot.slip_axis().is_some() || matches!(plot, Plot::Torque | Plot::SteeringLock);
        let table = has_table.then(|| Table::find(document, &lines)).flatten();
        Self { document: document.snapshot(String::new()), plot, items, table, within, keys: OnceCell::new() }
    }

    pub fn line(&self) -> Line<'_> {
        self.plot.line(self.document.blueprint(), self.items[0])
    }

    fn lines<'a>(&self, plot: Plot, blueprint: &'a Blueprint) -> Vec<Line<'a>> {
        let exists = |item: &&usize| !plot.is_of_wheels() || **item < blueprint.wheels.len();
        self.items.iter().filter(exists).map(|&item| plot.line(blueprint, item)).collect()
    }

    /// Whether it is a smooth table, if it is a table that could be.
    pub fn is_smooth(&self) -> Option<bool> {
        self.table.as_ref().filter(|table| table.can_be_smooth()).map(|table| table.is_smooth)
    }

    pub fn is_table(&self) -> bool {
        self.table.is_some()
    }

    /// A table has one for each point, and a last that scales it.
    pub fn handles(&self) -> Vec<Handle> {
        let line = self.line();
        let Some(table) = &self.table else { return handles::of(line, line.span()) };
        let points = table.points.iter().zip(1..);
        let points = points.map(|(&at, number)| Handle { name: format!("Point {number}"), at, moves: [true; 2] });
        let whole = Handle {
            name: "Whole curve".to_owned(),
            at: [1.03 * line.span()[1], line.peak()[1]],
            moves: [false, true],
        };
        points.chain([whole]).collect()
    }

    /// The law's own numbers: those that move a handle, and change nothing outside the law.
    fn keys(&self) -> &[Key] {
        self.keys.get_or_init(|| {
            let before = &**self.document.blueprint();
            let shape = |plot: Plot, blueprint: &Blueprint| -> Vec<Vec<Point>> {
                let places = |(old, new): (Line, Line)| {
                    let marks = handles::of(new, old.span())
                        .into_iter()
                        .map(|it| [0, 1].map(|axis| if it.moves[axis] { it.at[axis] } else { 0.0 }));
                    let is_whole = matches!(plot, Plot::Spring | Plot::Gears);
                    let samples = old.places(24).filter(|_| !is_whole).map(|x| [x, new.at(x)]);
                    marks.chain(samples).collect()
                };
                self.lines(plot, before).into_iter().zip(self.lines(plot, blueprint)).map(places).collect()
            };
            let own = shape(self.plot, before);
            let effect = |tried: &Blueprint| shape(self.plot, tried) != own;
            // A straight damper stays straight.
            let knees = |it: &Blueprint| it.wheels.iter().flat_map(|wheel| wheel.rates.knees).flatten().count();
            let allowed = |tried: &Blueprint| is_of_law(self.plot, before, tried) && knees(tried) == knees(before);
            let mut keys = keys::find(&self.document, &self.within, effect, allowed);
            let mut probe = self.document.probe();
            keys.retain(|key| {
                let Some(tried) = probe(&key.barely_nudged()) else { return false };
                let pairs =
                    shape(self.plot, &tried).concat().into_iter().flatten().zip(own.concat().into_iter().flatten());
                pairs.into_iter().all(|(new, old)| (new - old).abs() <= 0.02 * old.abs() + 0.1)
            });
            // A number that also shapes another curve, or another axle's, is used only for what no other can do.
            let rival = match self.plot {
                Plot::LongitudinalFriction => Some(Plot::LateralFriction),
                Plot::LateralFriction => Some(Plot::LongitudinalFriction),
                Plot::Damper => Some(Plot::Spring),
                Plot::Gears => Some(Plot::Torque),
                _ => None,
            };
            let others = |blueprint: &Blueprint| {
                let axles = self.plot.lines(blueprint).into_iter();
                let axles = axles.filter(|line| self.plot.is_of_wheels() && !self.items.contains(&line.item));
                (rival.map(|rival| shape(rival, blueprint)), axles.map(Line::points).collect::<Vec<_>>())
            };
            let unmoved = others(before);
            for key in &mut keys {
                let Some(tried) = probe(&key.nudged()) else { continue };
                let moves_every_gear =
                    self.plot == Plot::Gears && shape(self.plot, &tried)[0].iter().zip(&own[0]).all(|(a, b)| a != b);
                key.stiffness *= if others(&tried) != unmoved || moves_every_gear { 30.0 } else { 1.0 };
            }
            keys
        })
    }

    /// Empty if nothing in the file moves the handle that way.
    pub fn drag(&self, handle: usize, to: Point) -> Changes {
        let Some(table) = &self.table else { return self.drag_formula(handle, to) };
        let mut points = table.points.clone();
        let Some(&[x, _]) = points.get(handle) else {
            let factor = to[1].max(0.01 * self.line().peak()[1]) / self.line().peak()[1];
            return self.reshape(|[_, y]| factor * y);
        };
        let fits = handle.checked_sub(1).is_none_or(|left| points[left][0] < to[0])
            && points.get(handle + 1).is_none_or(|right| to[0] < right[0]);
        points[handle] = [if fits { to[0].max(0.0) } else { x }, to[1]];
        table.through(&points, table.is_smooth, false)
    }

    fn drag_formula(&self, handle: usize, to: Point) -> Changes {
        let first = self.handles();
        let Some(lead) = first.get(handle) else { return Vec::new() };
        // Other axles' handles move by as much as the first's.
        let goals = |line: Line| {
            let own = handles::of(line, line.span());
            let moved = [0, 1].map(|axis| match lead.at[axis] {
                0.0 => to[axis],
                from => own[handle].at[axis] * to[axis] / from,
            });
            let height = own.iter().map(|handle| handle.at[1].abs()).fold(1e-6, f64::max);
            (line.span(), height, handles::dragged(self.plot, &own, handle, moved))
        };
        let goals: Vec<_> = self.lines(self.plot, self.document.blueprint()).into_iter().map(goals).collect();
        let changes = self.solve(|blueprint| {
            let mut errors = Vec::new();
            for (line, (span, height, goals)) in self.lines(self.plot, blueprint).into_iter().zip(&goals) {
                for (index, (now, goal)) in handles::of(line, *span).iter().zip(goals).enumerate() {
                    // Most laws cannot move their peak across without much else, so its height comes first.
                    let across = if goal.moves[1] { 0.2 } else { 1.0 }
                        * (now.at[0].abs().max(1e-9) / goal.at[0].abs().max(1e-9)).ln();
                    let both = [across, (now.at[1] - goal.at[1]) / height].into_iter().zip(goal.moves);
                    let weight = if index == handle { 1.0 } else { HELD };
                    errors.extend(both.filter(|(_, moves)| *moves).map(|(error, _)| weight * error));
                }
            }
            errors
        });
        let is_idle =
            changes.iter().all(|(path, new)| path.get(self.document.values()).and_then(Value::as_f64) == new.as_f64());
        let is_far =
            (0..2).any(|axis| lead.moves[axis] && (to[axis] - lead.at[axis]).abs() > 0.05 * lead.at[axis].abs());
        if is_idle && is_far { Vec::new() } else { changes }
    }

    fn solve(&self, errors: impl Fn(&Blueprint) -> Vec<f64>) -> Changes {
        if self.keys().is_empty() { Vec::new() } else { keys::solve(&self.document, self.keys(), errors) }
    }

    pub fn add_point(&self, at: Point) -> Changes {
        self.edit_table(|points, _| points.insert(points.partition_point(|point| point[0] < at[0]), at))
    }

    pub fn remove_point(&self, index: usize) -> Changes {
        self.edit_table(|points, _| _ = (index < points.len() && points.len() > 2).then(|| points.remove(index)))
    }

    pub fn set_smooth(&self, smooth: bool) -> Changes {
        self.edit_table(|_, is_smooth| *is_smooth = smooth)
    }

    fn edit_table(&self, change: impl FnOnce(&mut Vec<Point>, &mut bool)) -> Changes {
        let Some(mut table) = self.table.clone() else { return Vec::new() };
        change(&mut table.points, &mut table.is_smooth);
        table.through(&table.points, table.is_smooth, false)
    }

    /// Brings it as near to these points as its law allows. They ascend in x.
    pub fn fit(&self, points: &[Point]) -> Changes {
        if let Some(table) = &self.table {
            return table.fitted(&self.continued(points));
        }
        let [Some(from), Some(to)] = [points.first(), points.last()].map(|end| end.map(|end| end[0])) else {
            return Vec::new();
        };
        let height = points.iter().map(|point| point[1].abs()).fold(1e-9, f64::max);
        let peak = points.iter().find(|point| point[1].abs() == height).copied().unwrap_or_default();
        let places: Vec<f64> = match points.len() {
            ..=48 => points.iter().map(|point| point[0]).collect(),
            _ => self.line().places(48).filter(|x| (from..=to).contains(x)).chain([from, to]).collect(),
        };
        self.solve(|blueprint| {
            let errors = |line: Line| {
                // The peak is the limit of grip, which matters more than any other point.
                let limit = self.plot.slip_axis().map(|_| 20.0 * (line.peak()[1] - peak[1]));
                let errors = places.iter().map(|&x| line.at(x) - between(points, x)).chain(limit);
                errors.map(|error| error / height).collect::<Vec<_>>()
            };
            self.lines(self.plot, blueprint).into_iter().flat_map(errors).collect()
        })
    }

    /// Beyond the ends of the points, the curve keeps its present shape, scaled to meet them.
    fn continued(&self, points: &[Point]) -> Vec<Point> {
        let (Some(&first), Some(&last)) = (points.first(), points.last()) else { return Vec::new() };
        let line = self.line();
        let meeting = |[x, y]: Point| Some(y / line.at(x)).filter(|factor| factor.is_finite()).unwrap_or(1.0);
        let outside = |end: Point, side: f64| {
            let places = line.places(60).filter(move |x| side * (x - end[0]) > 1e-3 * line.span()[1]);
            places.map(move |x| [x, line.at(x) * meeting(end)])
        };
        outside(first, -1.0).chain(points.iter().copied()).chain(outside(last, 1.0)).collect()
    }

    /// Gives each point another height. A table keeps its points.
    fn reshape(&self, height: impl Fn(Point) -> f64) -> Changes {
        let moved = |points: &[Point]| points.iter().map(|&point| [point[0], height(point)]).collect::<Vec<_>>();
        match &self.table {
            Some(table) => table.through(&moved(&table.points), table.is_smooth, true),
            None => self.fit(&moved(&self.line().points())),
        }
    }

    /// Scales an engine to a peak torque in N·m, and tilts what lies above that peak to give a power in kW.
    pub fn rate_engine(&self, torque: f64, power: f64) -> Result<Changes, String> {
        let line = self.line();
        let [knee, most] = line.peak();
        let redline = line.span()[1];
        let kilowatts = |[rpm, torque]: Point| rpm / f64::from(RPM) * torque / 1e3;
        let [least, highest] = [knee, redline].map(|rpm| kilowatts([rpm, torque]));
        if !(0.995 * least..=1.005 * highest).contains(&power) || torque <= 0.0 {
            return Err(format!(
                "With {torque:.0} N·m at {knee:.0} rpm and a redline of {redline:.0} rpm, the power lies between {least:.0} and {highest:.0} kW"
            ));
        }
        let Some(table) = &self.table else {
            let peaks = |it: &Blueprint| {
                vec![f64::from(it.peak_torque) / torque - 1.0, f64::from(it.peak_power) / 1e3 / power - 1.0]
            };
            return Ok(self.solve(peaks));
        };
        let tilted = |tilt: f64, [x, y]: Point| {
            (y / most * (tilt * ((x - knee) / (redline - knee).max(1.0)).max(0.0)).exp()).min(1.0) * torque
        };
        let (mut low, mut high) = (-6.0, 6.0);
        for _ in 0..40 {
            let tilt = f64::midpoint(low, high);
            let points: Vec<Point> = table.points.iter().map(|&point| [point[0], tilted(tilt, point)]).collect();
            let reached = line.places(200).map(|x| kilowatts([x, between(&points, x)])).fold(0.0, f64::max);
            *(if reached < power { &mut low } else { &mut high }) = tilt;
        }
        Ok(self.reshape(|point| tilted(high, point)))
    }
}

/// Whether a number that makes `new` of `old` belongs to the law that a plot shows, and not to what only bears on it.
fn is_of_law(plot: Plot, old: &Blueprint, new: &Blueprint) -> bool {
    let wheels = |blueprint: &Blueprint| {
        let wheel = |plan: &WheelPlan| {
            let tyre = blueprint.tyre(plan);
            let grip = if plot.slip_axis().is_some() { Grip::default() } else { tyre.grip.clone() };
            let drive = blueprint.vehicle().axles[plan.axle].drive;
            (Tyre { grip, ..tyre.clone() }, [plan.hub.x, plan.hub.z, plan.static_load, plan.unsprung_mass, drive])
        };
        blueprint.wheels.iter().map(wheel).collect::<Vec<_>>()
    };
    let [was, is] = [old, new].map(Blueprint::vehicle);
    // Where gears are given as speeds, the range of revs is only made up from those.
    let keeps_revs = was.drivetrain.speed_range() == is.drivetrain.speed_range();
    let keeps_travel = old.wheels.iter().zip(&new.wheels).all(|(old, new)| {
        // A softer spring may let a wheel hang a little lower.
        (new.rates.travel / old.rates.travel - 1.0).abs() <= 0.5 * (new.rates.spring / old.rates.spring - 1.0).abs()
    });
    was.body == is.body && keeps_travel && wheels(old) == wheels(new) && (keeps_revs || plot == Plot::Gears)
}
