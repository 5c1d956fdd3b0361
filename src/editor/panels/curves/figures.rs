//! What the figures that cannot be shaped show, and what all share.

use std::f32::consts::TAU;

use egui::Color32;

use crate::{
    editor::{
        chart::{Figure, Stroke, histogram},
        theme,
    },
    lab::{
        bench::shaker::Response,
        curves::{
            Plot,
            handling::{self, Handling},
        },
    },
    model::{
        Blueprint,
        units::{KMH, STANDARD_GRAVITY},
        wheel_plan::{WheelPlan, axles_of},
    },
    sim::{
        World,
        channel::Column,
        ground::Area,
        telemetry::{Along, Sample, Telemetry},
    },
};

/// How long a trail lasts, and how far back a cloud or a histogram looks, in s.
const TRAIL: f64 = 1.5;
const RECENT: f64 = 60.0;

/// One vehicle to be drawn.
pub struct Subject<'a> {
    pub world: &'a World,
    pub telemetry: &'a Telemetry,
    pub colour: Color32,
    pub driven: bool,
    /// Only given where there are several.
    pub name: Option<String>,
    pub saved: Option<&'a Blueprint>,
    /// The axle that is being shaped.
    pub axle: Option<usize>,
    /// Whether tyres show force, and not friction.
    pub force: bool,
    /// What the shaker found, once it has run.
    pub shaken: Option<&'a [Response]>,
    /// When it was last put somewhere.
    pub since: f64,
}

pub(super) type Maker = fn(&[Subject]) -> Figure;

pub(super) fn wide([x, y]: [f32; 2]) -> [f64; 2] {
    [x.into(), y.into()]
}

/// Closer together near `from`, where curves bend most.
pub(super) fn sampled(from: f32, to: f32, height: impl Fn(f32) -> f32) -> Vec<[f64; 2]> {
    (0..=120).map(|step| from + (to - from) * (step as f32 / 120.0).powf(1.3)).map(|x| wide([x, height(x)])).collect()
}

fn circle(radius: f32) -> Vec<[f64; 2]> {
    (0..=64).map(|step| wide((glam::Vec2::from_angle(TAU * step as f32 / 64.0) * radius).into())).collect()
}

impl Stroke {
    /// Dashed, and named on the plot if it is the driven vehicle's.
    pub(super) fn aside(&mut self, subject: &Subject) {
        (self.dashed, self.labelled) = (true, subject.driven);
    }
}

impl Figure {
    /// Where the subject is now, and for the driven one, where it has just been.
    pub(super) fn follow(&mut self, subject: &Subject, colour: Color32, point: impl Fn(Sample) -> [f32; 2]) {
        let (now, finite) = (subject.world.time(), |point: &[f64; 2]| point.iter().all(|part| part.is_finite()));
        if subject.driven {
            let trail =
                subject.telemetry.samples(now - TRAIL..=now, 160).map(&point).map(wide).filter(finite).collect();
            self.guide("", trail, colour).frames = false;
        }
        let present = subject.telemetry.sample(Along::Time, now).map(point).map(wide).filter(finite);
        self.dots.extend(present.map(|present| (present, colour, if subject.driven { 3.6 } else { 2.4 })));
    }

    pub(super) fn follow_wheels(
        &mut self,
        subject: &Subject,
        point: impl Fn(&dyn Fn(&str) -> f32, &WheelPlan) -> [f32; 2],
    ) {
        for (index, plan, colour) in subject.wheels() {
            self.follow(subject, colour, |sample| point(&|id| sample.value(Column::of(id, index)), plan));
        }
    }
}

impl Subject<'_> {
    pub(super) fn blueprint(&self) -> &Blueprint {
        self.world.vehicle().blueprint()
    }

    pub(super) fn axle_colour(&self, axle: usize) -> Color32 {
        if self.driven { theme::axle(axle) } else { self.colour }
    }

    fn wheels(&self) -> impl Iterator<Item = (usize, &WheelPlan, Color32)> {
        let wheels = &self.blueprint().wheels;
        wheels
            .iter()
            .zip(axles_of(wheels))
            .enumerate()
            .map(|(index, (plan, axle))| (index, plan, self.axle_colour(axle)))
    }

    pub(super) fn named(&self, what: &str) -> String {
        self.name.as_ref().map_or_else(|| what.to_owned(), |name| format!("{name}: {what}"))
    }

    /// The name and the colour of one of a plot's lines.
    pub(super) fn line_of(&self, plot: Plot, index: usize) -> (String, Color32) {
        let colour = if plot.is_of_wheels() { self.axle_colour(index) } else { self.colour };
        (self.named(&plot.line_name(index, self.blueprint())), colour)
    }

    /// The first wheel of each axle that is chosen, with that axle's name and colour.
    pub(super) fn axles(&self) -> Vec<(usize, String, Color32)> {
        let rows = self.blueprint().rows().into_iter().enumerate();
        let chosen = rows
            .filter(|(axle, _)| self.axle.unwrap_or(*axle) == *axle && (*axle == 0 || !self.blueprint().is_tyre_rig));
        let described = chosen.map(|(axle, row)| (row[0], self.line_of(Plot::Spring, axle)));
        described.map(|(wheel, (name, colour))| (wheel, name, colour)).collect()
    }

    pub(super) fn recent(&self, most: usize) -> impl Iterator<Item = Sample<'_>> {
        self.telemetry.samples(self.world.time() - RECENT..=self.world.time(), most)
    }
}

pub fn combined_slip(subjects: &[Subject]) -> Figure {
    let mut figure = Figure::new("Combined slip", "force across over load", ("Force along over load", ""));
    let subject = &subjects[0];
    let blueprint = subject.blueprint();
    let axle = subject.axle.unwrap_or(0);
    let Some(wheel) = blueprint.rows().get(axle).map(|row| row[0]) else { return figure };
    let (name, colour) = subject.line_of(Plot::LateralFriction, axle);
    for (step, degrees) in [1.0, 2.0, 4.0, 8.0, 16.0].into_iter().enumerate() {
        let points = handling::combined_slip(blueprint, wheel, degrees);
        let shade = colour.lerp_to_gamma(theme::STRONG, step as f32 / 5.0).gamma_multiply(0.6 + 0.1 * step as f32);
        figure.line(format!("{name}, at {degrees}°"), points, shade).listed = true;
    }
    if !blueprint.tyre(&blueprint.wheels[wheel]).grip.combines_slips() {
        figure.note = "Each limit is drawn alone".to_owned();
    }
    figure.include.push([0.0, 0.0]);
    figure.follow_wheels(subject, |value, _| {
        [value("longitudinal_force"), value("lateral_force").abs()].map(|force| force / value("load"))
    });
    figure
}

pub fn handling(subjects: &[Subject]) -> Figure {
    let mut figure = Figure::new("Steering on a 50 m circle", "°", ("Lateral acceleration", "g"));
    for subject in subjects {
        let Some(now) = Handling::of(subject.blueprint()) else { continue };
        let neutral = now.steering[0][1];
        let [limit, last] = now.steering[now.steering.len() - 1];
        if subject.driven {
            figure.note = now.verdict();
            figure.guide("Neutral", vec![[0.0, neutral], [1.1 * limit, neutral]], theme::WEAK).labelled = true;
            figure.include.extend([[0.0, neutral - 1.0], [0.0, neutral + 1.5]]);
            for (end, (name, g)) in ["The front's limit", "The rear's limit"].into_iter().zip(now.limits).enumerate() {
                let upright = [neutral.min(last) - 1.0, neutral.max(last) + 1.0].map(|steer| [g, steer]);
                figure.guide(format!("{name}, {g:.2} g"), upright.into(), theme::axle(end)).listed = true;
            }
        }
        let saved = subject.saved.filter(|&saved| saved != subject.blueprint()).and_then(Handling::of);
        let stroke = figure.line(subject.named("Steady turn"), now.steering, subject.colour);
        stroke.width = 2.0;
        stroke.listed = true;
        if let Some(saved) = saved {
            let ghost = figure.guide("As saved", saved.steering, subject.colour);
            ghost.dashed = true;
            ghost.listed = true;
        }
        // On another circle, it is the steering beyond that circle's own that compares.
        let per_steer = subject.blueprint().curvature_per_steer();
        figure.follow(subject, subject.colour, |sample| {
            let [g, steer, yaw_rate, kmh] =
                ["lateral_g", "steer", "yaw_rate", "speed"].map(|id| sample.value(Column::of(id, 0)));
            let beyond = steer - yaw_rate / (kmh / KMH * per_steer);
            [g.abs(), if kmh > 10.0 { neutral as f32 + beyond * g.signum() } else { f32::NAN }]
        });
    }
    figure
}

pub fn travel_histogram(subjects: &[Subject]) -> Figure {
    let mut figure = Figure::new("Time at each travel", "%, last minute", ("Share of the travel", "%"));
    for subject in subjects {
        for (axle, row) in subject.blueprint().rows().into_iter().enumerate() {
            let shares = row.into_iter().flat_map(|wheel| {
                let (column, travel) = (Column::of("travel", wheel), subject.blueprint().wheels[wheel].rates.travel);
                subject.recent(4000).map(move |sample| f64::from(sample.value(column) / 10.0 / travel))
            });
            let (name, colour) = subject.line_of(Plot::Spring, axle);
            let stroke = figure.line(name, histogram::<25>(shares, [0.0, 100.0]), colour);
            stroke.dashed = !subject.driven && axle % 2 == 1;
            stroke.listed = true;
        }
    }
    figure
}

pub fn g_g(subjects: &[Subject]) -> Figure {
    let mut figure =
        Figure { square: true, ..Figure::new("g–g diagram", "g, last minute", ("Acceleration to the right", "g")) };
    let columns = ["lateral_g", "longitudinal_g"].map(|id| Column::of(id, 0));
    for subject in subjects {
        figure.clouds.push((
            subject.recent(1200).map(|sample| wide(columns.map(|column| sample.value(column)))).collect(),
            subject.colour.gamma_multiply(0.4),
        ));
        figure.follow(subject, subject.colour, |sample| columns.map(|column| sample.value(column)));
    }
    let reach = subjects
        .iter()
        .map(|subject| crate::lab::autopilot::cornering_limit(subject.blueprint()) / STANDARD_GRAVITY)
        .fold(1.0, f32::max);
    // A crash would shrink all the rest to a dot.
    figure.include.extend(figure.dots.iter().map(|dot| dot.0.map(|g| g.clamp(-3.0, 3.0))));
    for ring in 1..=(2.0 * reach).ceil().min(12.0) as u32 {
        let g = ring as f32 / 2.0;
        figure.guide(format!("{g} g"), circle(g), theme::WEAK);
    }
    figure
}

pub fn track_map(subjects: &[Subject]) -> Figure {
    let mut figure = Figure { square: true, ..Figure::new("Track map", "m", ("Seen from above", "m")) };
    let [x, z] = ["x", "z"].map(|id| Column::of(id, 0));
    for subject in subjects {
        let now = subject.world.time();
        let start = if subject.since < now { subject.since.max(now - 2.0 * RECENT) } else { now - TRAIL };
        let path = subject
            .telemetry
            .samples(start + 1e-6..=now, 900)
            .map(|sample| wide(seen(sample.value(x), sample.value(z))));
        figure.line("", path.collect(), subject.colour).width = 1.1;
        let centre = subject.world.vehicle().chassis().centre();
        figure.dots.push((wide(seen(centre.x, centre.z)), subject.colour, 3.4));
        figure.include.extend([-25.0, 25.0].map(|off| wide(seen(centre.x + off, centre.z + off))));
    }
    track_outline(&mut figure, subjects[0].world);
    figure
}

/// From above with +Z up the page, +X is to the left.
fn seen(x: f32, z: f32) -> [f32; 2] {
    [-x, z]
}

pub fn track_outline(figure: &mut Figure, world: &World) {
    for (area, _) in &world.ground().patches {
        let outlines: Vec<Vec<glam::Vec2>> = match area {
            &Area::Rectangle { low, high } => vec![vec![low, low.with_x(high.x), high, high.with_x(low.x), low]],
            &Area::Disc { centre, radius } => {
                vec![circle(radius).into_iter().map(|point| centre + glam::DVec2::from(point).as_vec2()).collect()]
            }
            Area::Band { route, from, to } => [from, to]
                .map(|&offset| {
                    (0..=160).map(|step| route.beside(route.length() * step as f32 / 160.0, offset)).collect()
                })
                .into(),
            Area::Quad(_) => Vec::new(),
        };
        for outline in outlines {
            figure
                .guide("", outline.into_iter().map(|point| wide(seen(point.x, point.y))).collect(), theme::WEAK)
                .frames = false;
        }
    }
}
