//! What each curve shows. The lines come from the same functions that the simulation runs.

use std::{collections::HashSet, f32::consts::TAU};

use egui::Color32;

use crate::{
    editor::{
        chart::{Figure, Stroke},
        theme,
    },
    model::{
        Blueprint,
        blueprint::WheelPlan,
        law::Axis,
        units::{KMH, RPM, STANDARD_GRAVITY},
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
    pub hidden_wheels: &'a HashSet<usize>,
    /// When it was last put somewhere.
    pub since: f64,
}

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
    /// A thinner line, for reference.
    fn guide(&mut self, name: impl Into<String>, points: Vec<[f64; 2]>, colour: Color32) -> &mut Stroke {
        let stroke = self.line(name, points, colour.gamma_multiply(0.45));
        stroke.width = 1.0;
        stroke
    }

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

    fn follow_wheels(
        &mut self,
        subject: &Subject,
        point: impl Fn(&dyn Fn(&str) -> f32, usize, &WheelPlan) -> [f32; 2],
    ) {
        for (index, plan, colour) in subject.wheels() {
            self.follow(subject, colour, |sample| point(&|id| sample.value(Column::of(id, index)), index, plan));
        }
    }
}

impl Subject<'_> {
    pub(super) fn blueprint(&self) -> &Blueprint {
        self.world.vehicle().blueprint()
    }

    fn wheels(&self) -> impl Iterator<Item = (usize, &WheelPlan, Color32)> {
        let shown = self.blueprint().wheels.iter().enumerate().filter(|(index, _)| !self.hidden_wheels.contains(index));
        shown.map(|(index, plan)| (index, plan, if self.driven { theme::wheel(index) } else { self.colour }))
    }

    /// What its ground now multiplies this wheel's friction by.
    fn ground_grip(&self, wheel: usize) -> f32 {
        self.world.vehicle().wheels()[wheel].contact.map_or(1.0, |contact| contact.grip)
    }

    pub(super) fn recent(&self, most: usize) -> impl Iterator<Item = Sample<'_>> {
        self.telemetry.samples(self.world.time() - RECENT..=self.world.time(), most)
    }
}

fn friction(mut figure: Figure, subjects: &[Subject], axis: Axis) -> Figure {
    let (slip, force, per_slip) = match axis {
        Axis::Longitudinal => ("slip_ratio", "longitudinal_force", 1.0),
        Axis::Lateral => ("slip_angle", "lateral_force", 1f32.to_degrees()),
    };
    let peaks = subjects
        .iter()
        .flat_map(|subject| &subject.blueprint().wheels)
        .map(|plan| plan.friction.peak_slip[axis as usize]);
    let end = (3.0 * peaks.fold(0.0, f32::max)).clamp(0.35, 1.0) * per_slip;
    for subject in subjects {
        let mut drawn = Vec::new();
        for (index, plan, _) in subject.wheels() {
            let (tyre, ground) = (subject.blueprint().tyre(plan), subject.ground_grip(index));
            if drawn.contains(&(&tyre.grip, tyre.rated_load, ground)) {
                continue;
            }
            drawn.push((&tyre.grip, tyre.rated_load, ground));
            let at = |load: f32| sampled(0.0, end, |slip| tyre.friction(axis, slip / per_slip, load, ground));
            let name = |load: f32| {
                if tyre.grip.gives_limits() {
                    format!("{}: limit", tyre.name)
                } else {
                    format!("{} at {load:.0} N", tyre.name)
                }
            };
            figure.line(name(plan.static_load), at(plan.static_load), subject.colour);
            for load in [0.4, 1.8].map(|share| share * plan.static_load).into_iter().filter(|_| subject.driven) {
                figure.guide(name(load), at(load), subject.colour).dashed = true;
            }
        }
        figure.follow_wheels(subject, |value, _, _| [value(slip).abs().min(end), value(force).abs() / value("load")]);
    }
    figure
}

pub fn longitudinal_friction(subjects: &[Subject]) -> Figure {
    friction(Figure::new("Longitudinal friction", "", ("Slip ratio", "")), subjects, Axis::Longitudinal)
}

pub fn lateral_friction(subjects: &[Subject]) -> Figure {
    friction(Figure::new("Lateral friction", "", ("Slip angle", "°")), subjects, Axis::Lateral)
}

pub fn friction_ellipse(subjects: &[Subject]) -> Figure {
    let mut figure =
        Figure { square: true, ..Figure::new("Friction ellipse", "", ("Force to the right over load", "")) };
    for subject in subjects {
        for (index, plan, _) in subject.wheels() {
            let tyre = subject.blueprint().tyre(plan);
            let [along, across] = [Axis::Longitudinal, Axis::Lateral].map(|axis| {
                f64::from(tyre.friction_from(
                    axis,
                    plan.friction.peak[axis as usize],
                    plan.static_load,
                    subject.ground_grip(index),
                ))
            });
            let rim = if tyre.grip.gives_limits() {
                vec![[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [1.0, 1.0]]
            } else {
                circle(1.0)
            };
            figure
                .line(
                    tyre.name.clone(),
                    rim.into_iter().map(|[x, y]| [x * across, y * along]).collect(),
                    subject.colour,
                )
                .width = 1.0;
        }
        figure.follow_wheels(subject, |value, _, _| {
            [-value("lateral_force") / value("load"), value("longitudinal_force") / value("load")]
        });
    }
    figure
}

pub fn spring(subjects: &[Subject]) -> Figure {
    let mut figure = Figure::new("Spring force", "N", ("Travel", "mm"));
    for subject in subjects {
        for (_, plan, _) in subject.wheels() {
            figure.line(
                plan.name.clone(),
                sampled(plan.rates.travel * 1e3, 0.0, |mm| plan.rates.force(mm / 1e3)),
                subject.colour,
            );
        }
        figure.follow_wheels(subject, |value, _, plan| [value("travel"), plan.rates.force(value("travel") / 1e3)]);
    }
    figure
}

pub fn damper(subjects: &[Subject]) -> Figure {
    let mut figure = Figure::new("Damper force", "N", ("Speed of compression", "m/s"));
    for subject in subjects {
        for (_, plan, _) in subject.wheels() {
            figure.line(
                plan.name.clone(),
                [-1.0, 0.0, 1.0].map(|speed| wide([speed, plan.rates.damper_force(speed)])).into(),
                subject.colour,
            );
        }
        figure.follow_wheels(subject, |value, _, plan| {
            [value("damper_speed"), plan.rates.damper_force(value("damper_speed"))]
        });
    }
    figure
}

pub fn travel_histogram(subjects: &[Subject]) -> Figure {
    const BINS: usize = 25;
    let mut figure = Figure::new("Time at each travel", "%, last minute", ("Share of the travel", "%"));
    for (subject, (index, plan, colour)) in
        subjects.iter().flat_map(|subject| subject.wheels().map(move |wheel| (subject, wheel)))
    {
        let (mut counts, column) = ([0.0; BINS], Column::of("travel", index));
        for sample in subject.recent(4000) {
            let share = sample.value(column) / 1e3 / plan.rates.travel;
            counts[((share * BINS as f32) as usize).min(BINS - 1)] += 1.0;
        }
        let (total, edge) = (counts.iter().sum::<f64>().max(1.0), |bin: usize| 100.0 * bin as f64 / BINS as f64);
        let steps = counts
            .iter()
            .enumerate()
            .flat_map(|(bin, count)| [bin, bin + 1].map(|side| [edge(side), 100.0 * count / total]));
        figure.line(plan.name.clone(), [[0.0, 0.0]].into_iter().chain(steps).collect(), colour).width =
            if subject.driven { 1.4 } else { 0.8 };
    }
    figure
}

/// `measure` turns a speed in rad/s and a torque into what is plotted.
fn engine(mut figure: Figure, subjects: &[Subject], channel: &str, measure: fn(f32, f32) -> f32) -> Figure {
    for subject in subjects {
        let drivetrain = &subject.blueprint().vehicle().drivetrain;
        let Some((idle, redline)) = drivetrain.speed_range() else { continue };
        let at = |rpm: f32, torque: f32| measure(rpm / RPM, torque);
        figure.line(
            "Full throttle",
            sampled(idle * RPM, redline * RPM, |rpm| at(rpm, drivetrain.torque(rpm / RPM))),
            subject.colour,
        );
        figure
            .guide(
                "Throttle shut",
                sampled(idle * RPM, redline * RPM, |rpm| {
                    at(rpm, -drivetrain.ask(|law| law.braking(rpm / RPM)).unwrap_or(0.0))
                }),
                subject.colour,
            )
            .aside(subject);
        figure.follow(subject, subject.colour, |sample| ["rpm", channel].map(|id| sample.value(Column::of(id, 0))));
    }
    figure
}

pub fn torque(subjects: &[Subject]) -> Figure {
    engine(Figure::new("Engine torque", "N·m", ("Engine speed", "rpm")), subjects, "engine_torque", |_, torque| torque)
}

pub fn power(subjects: &[Subject]) -> Figure {
    engine(Figure::new("Engine power", "kW", ("Engine speed", "rpm")), subjects, "engine_power", |speed, torque| {
        speed * torque / 1e3
    })
}

pub fn gears(subjects: &[Subject]) -> Figure {
    let mut figure = Figure::new("Wheel force and drag", "N", ("Speed", "km/h"));
    for subject in subjects {
        let blueprint = subject.blueprint();
        let drivetrain = &blueprint.vehicle().drivetrain;
        let Some((idle, redline)) = drivetrain.speed_range().filter(|_| blueprint.gearing() > 0.0) else { continue };
        let mut fastest = 0.0f32;
        for (gear, gearing) in drivetrain.forward_ratios().iter().map(|ratio| ratio * blueprint.gearing()).enumerate() {
            let force = |kmh: f32| drivetrain.torque(kmh / KMH * gearing) * drivetrain.efficiency() * gearing;
            figure
                .line(
                    (gear + 1).to_string(),
                    sampled(idle / gearing * KMH, redline / gearing * KMH, force),
                    subject.colour,
                )
                .labelled = subject.driven;
            fastest = fastest.max(redline / gearing * KMH);
        }
        figure
            .line("Drag", sampled(0.0, fastest, |kmh| blueprint.resistance(kmh / KMH)), subject.colour)
            .aside(subject);
        figure.follow(subject, subject.colour, |sample| {
            let forces = blueprint
                .wheels
                .iter()
                .enumerate()
                .map(|(index, plan)| sample.value(Column::of("drive_torque", index)) / plan.radius);
            [sample.value(Column::of("speed", 0)), forces.sum()]
        });
    }
    figure
}

pub fn steering_lock(subjects: &[Subject]) -> Figure {
    let mut figure = Figure::new("Steering lock", "°", ("Speed", "km/h"));
    for subject in subjects {
        let steering = &subject.blueprint().vehicle().steering;
        figure.line("Full input", sampled(0.0, 220.0, |kmh| steering.lock(kmh / KMH).to_degrees()), subject.colour);
        figure.include.push([0.0, 0.0]);
        figure.follow(subject, subject.colour, |sample| {
            ["speed", "steer"].map(|id| sample.value(Column::of(id, 0)).abs())
        });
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
    // From above with +Z up the page, +X is to the left.
    let seen = |x: f32, z: f32| [-x, z];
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
    for (area, _) in subjects.iter().take(1).flat_map(|subject| &subject.world.ground().patches) {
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
    figure
}
