//! A table of points in a file that is a plot's curve, up to the units of its axes.

use serde_json::{Value, json};

use super::{
    Line, Point, between,
    keys::{Changes, Key},
};
use crate::{
    Document,
    model::{
        Path,
        schema::{Kind, MAX_CURVE_POINTS, Meta},
        units::four_figures,
    },
};

/// What a table or a number is multiplied by to see what it does.
const TRIAL: f64 = 0.8;
/// A smooth table is stored as straight pieces, which is all that the games have: this many between two of its points.
const PIECES: usize = 4;
/// A fitted table has up to this many points, and no more than it needs to come within this share of its height.
const MOST_FITTED: usize = 24;
const NEAR: f64 = 0.003;

#[derive(Debug, Clone)]
pub(super) struct Table {
    /// Each wheel may have its own.
    paths: Vec<Path>,
    meta: Meta,
    /// As the plot shows them. For a smooth table, those that it is drawn through.
    pub points: Vec<Point>,
    pub is_smooth: bool,
    /// The file's (x, y) is plotted at (`across`·x, `up`·y to the `power`).
    across: f64,
    up: f64,
    power: f64,
    /// A number beside it that multiplies it, with its value.
    gain: Option<(Key, f64)>,
    /// The file's highest y.
    top: f64,
}

fn highest(points: &[Point]) -> f64 {
    points.iter().map(|point| point[1]).fold(0.0, f64::max)
}

/// What the whole of a line was multiplied by, if all of it was alike.
fn factor(before: Line, after: Line) -> Option<f64> {
    let ratio = after.peak()[1] / before.peak()[1];
    let is_even =
        before.places(24).all(|x| (after.at(x) - ratio * before.at(x)).abs() <= 1e-3 * before.at(x).abs() + 1e-6);
    (is_even && (ratio - 1.0).abs() > 1e-3).then_some(ratio)
}

impl Table {
    /// The table of these lines, if each is one.
    pub fn find(document: &Document, lines: &[Line]) -> Option<Self> {
        let first = *lines.first()?;
        let mut candidates = Vec::new();
        document.root().walk(document.values(), &Path::ROOT, &mut |path, slot, value| {
            if let Kind::Curve = slot.kind {
                let points: Vec<Point> = serde::Deserialize::deserialize(value).unwrap_or_default();
                candidates.push((path.clone(), slot.meta, points));
            }
        });
        let mut probe = document.probe();
        let mut paths = Vec::new();
        let mut own = None;
        for (path, meta, points) in candidates {
            let scaled: Vec<Point> = points.iter().map(|&[x, y]| [x, TRIAL * y]).collect();
            let Some(blueprint) = &probe(&[(path.clone(), json!(scaled))]) else { continue };
            let factors: Vec<_> = lines.iter().map(|&line| factor(line, Line { blueprint, ..line })).collect();
            if factors.iter().flatten().any(|&factor| factor < 1.0) {
                paths.push((path.clone(), points.clone()));
            }
            own = own.or(factors[0].filter(|&factor| factor < 1.0).map(|factor| (path, meta, points, factor)));
        }
        let (path, meta, stored, shrunk) = own?;
        let paths = paths.into_iter().filter(|other| other.1 == stored).map(|other| other.0).collect();
        let power = (2.0 * shrunk.ln() / TRIAL.ln()).round().max(1.0) / 2.0;
        let top = highest(&stored);

        // A ramp in its place shows what its units are.
        let end = stored.iter().map(|point| point[0]).filter(|&x| x < 1e8).fold(0.0, f64::max).max(1e-3);
        let level = probe(&[(path.clone(), json!([[0.0, top], [end, top]]))])?;
        let ramp = probe(&[(path.clone(), json!([[0.0, 0.0], [end, top]]))])?;
        let [from, to] = first.span();
        let share = |x: f64| {
            (Line { blueprint: &ramp, ..first }.at(x) / Line { blueprint: &level, ..first }.at(x)).powf(1.0 / power)
        };
        let mut places = [0.5, 0.2, 0.05, 0.01].into_iter().map(|share| from + share * (to - from));
        let x = places.find(|&x| (1e-4..0.99).contains(&share(x)))?;
        let across = four_figures(x / share(x) / end);
        let up = Line { blueprint: &level, ..first }.at(x) / top.powf(power);

        let (holder, _) = path.split_last()?;
        let (_, slot, beside) = document.find(&holder).ok()?;
        let numbers = slot.children(beside).filter(|_| first.plot.slip_axis().is_none());
        let mut numbers =
            numbers.filter_map(|(step, slot, value)| Some((holder.then(step), slot.meta.scale, value.as_f64()?)));
        let gain = numbers.find(|(path, _, value)| {
            let tried = probe(&[(path.clone(), (TRIAL * value).into())]);
            let factor = tried.and_then(|blueprint| factor(first, Line { blueprint: &blueprint, ..first }));
            factor.is_some_and(|factor| (factor - TRIAL).abs() < 1e-3)
        });
        let gain = gain.map(|(path, scale, value)| (Key::new(path, value, scale), value));

        let all: Vec<Point> = stored.iter().map(|&[x, y]| [across * x, up * y.max(0.0).powf(power)]).collect();
        let through: Vec<Point> = all.iter().copied().step_by(PIECES).collect();
        let drawn = smooth(&through);
        let agrees = |(a, b): (&Point, &Point)| {
            (a[0] - b[0]).abs() <= 2e-3 * a[0] && (a[1] - b[1]).abs() <= 2e-3 * highest(&all)
        };
        let is_smooth = through.len() > 2 && drawn.len() == all.len() && all.iter().zip(&drawn).all(agrees);
        let points = if is_smooth { through } else { all };
        (across * up > 0.0 && (across * up).is_finite()).then_some(Self {
            paths,
            meta,
            points,
            is_smooth,
            across,
            up,
            power,
            gain,
            top,
        })
    }

    pub fn can_be_smooth(&self) -> bool {
        (3..=MAX_CURVE_POINTS / PIECES).contains(&self.points.len())
    }

    /// What makes the plot pass through these points. With `rescale`, its gain takes up the change in height.
    pub fn through(&self, points: &[Point], is_smooth: bool, rescale: bool) -> Changes {
        let drawn =
            if is_smooth && points.len() <= MAX_CURVE_POINTS / PIECES { smooth(points) } else { points.to_vec() };
        let mut stored: Vec<Point> =
            drawn.iter().map(|&[x, y]| [x / self.across, (y.max(0.0) / self.up).powf(1.0 / self.power)]).collect();
        let mut changes = Changes::new();
        if let Some((key, value)) = &self.gain {
            let needed = rescale || highest(&stored) > self.meta.scale.valid.1 * 1.0001;
            let gain = if needed && highest(&stored) > 0.0 {
                four_figures(value * highest(&stored) / self.top)
            } else {
                *value
            };
            stored.iter_mut().for_each(|point| point[1] *= value / gain);
            changes.extend(key.set(gain));
        }
        let within = |value: f64, (low, high): (f64, f64)| four_figures(value).clamp(low, high);
        let mut stored: Vec<Point> =
            stored.iter().map(|&[x, y]| [within(x, self.meta.x.valid), within(y, self.meta.scale.valid)]).collect();
        stored.dedup_by(|next, kept| next[0] <= kept[0]);
        let value: Value = json!(stored);
        changes.extend(self.paths.iter().map(|path| (path.clone(), value.clone())));
        changes
    }

    /// Like [`Self::through`], for any number of points, of which it keeps those that matter most.
    pub fn fitted(&self, points: &[Point]) -> Changes {
        let peak = points.iter().copied().reduce(|best, point| if point[1] > best[1] { point } else { best });
        let mut kept: Vec<Point> =
            points.first().copied().into_iter().chain(peak).chain(points.last().copied()).collect();
        kept.dedup();
        while kept.len() < MOST_FITTED {
            let error = |point: &Point| (point[1] - between(&kept, point[0])).abs();
            let worst = points.iter().max_by(|a, b| error(a).total_cmp(&error(b)));
            let Some(&worst) = worst.filter(|worst| error(worst) > NEAR * highest(&kept)) else { break };
            kept.insert(kept.partition_point(|point| point[0] < worst[0]), worst);
        }
        self.through(&kept, false, true)
    }
}

/// A monotone cubic through the points, after Fritsch and Butland, so that it never overshoots a peak.
fn smooth(points: &[Point]) -> Vec<Point> {
    let chords: Vec<f64> =
        points.windows(2).map(|pair| (pair[1][1] - pair[0][1]) / (pair[1][0] - pair[0][0])).collect();
    let slope = |index: usize| match (index.checked_sub(1).map(|before| chords[before]), chords.get(index)) {
        (Some(a), Some(b)) if a * b > 0.0 => 2.0 * a * b / (a + b),
        (Some(end), None) | (None, Some(&end)) => end,
        _ => 0.0,
    };
    let pieces = points.windows(2).enumerate().flat_map(|(index, pair)| {
        let [[x0, y0], [x1, y1]] = [pair[0], pair[1]];
        let bows = [slope(index), slope(index + 1)].map(|slope| slope * (x1 - x0) - (y1 - y0));
        (0..PIECES).map(move |piece| {
            let t = piece as f64 / PIECES as f64;
            [x0 + t * (x1 - x0), y0 + t * (y1 - y0) + t * (1.0 - t) * ((1.0 - t) * bows[0] - t * bows[1])]
        })
    });
    pieces.chain(points.last().copied()).collect()
}
