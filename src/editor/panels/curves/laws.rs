//! The figures of the curves that can be shaped.

use super::figures::{Subject, sampled};
use crate::{
    editor::chart::Figure,
    lab::curves::{Line, Plot, Point},
    model::{
        Surface,
        law::Axis,
        units::{KMH, RPM},
    },
    sim::channel::Column,
};

pub fn figure(plot: Plot, subjects: &[Subject]) -> Figure {
    let about = plot.about();
    let mut figure = match plot.slip_axis().filter(|_| subjects[0].force) {
        Some(Axis::Longitudinal) => Figure::new("Longitudinal force", "N", about.x),
        Some(Axis::Lateral) => Figure::new("Lateral force", "N", about.x),
        None => Figure::new(about.title, about.y_unit, about.x),
    };
    for subject in subjects.iter().filter(|subject| plot.exists(subject.blueprint())) {
        lines(&mut figure, plot, subject);
        references(&mut figure, plot, subject);
        follow(&mut figure, plot, subject);
    }
    let saved = subjects[0].saved.into_iter().flat_map(|saved| plot.lines(saved));
    let now = plot.lines(subjects[0].blueprint());
    for (index, line) in saved.enumerate() {
        let points = points(line, &subjects[0]);
        if now.get(index).is_none_or(|&now| self::points(now, &subjects[0]) != points) {
            let (name, colour) = subjects[0].line_of(plot, index);
            let ghost = figure.guide(format!("{name}, as saved"), points, colour);
            ghost.dashed = true;
            ghost.listed = plot != Plot::Gears;
        }
    }
    figure.include.extend(figure.lines.first().and_then(|line| line.points.first()).map(|point| [point[0], 0.0]));
    figure
}

fn load(line: Line) -> f32 {
    line.load.unwrap_or(line.blueprint.wheels[line.item].static_load)
}

/// What turns a line's heights into the figure's.
pub(super) fn scale(line: Line, force: bool) -> f64 {
    if force && line.plot.slip_axis().is_some() { load(line).into() } else { 1.0 }
}

fn points(line: Line, subject: &Subject) -> Vec<Point> {
    line.points().into_iter().map(|[x, y]| [x, y * scale(line, subject.force)]).collect()
}

fn lines(figure: &mut Figure, plot: Plot, subject: &Subject) {
    for (index, line) in plot.lines(subject.blueprint()).into_iter().enumerate() {
        let (mut name, colour) = subject.line_of(plot, index);
        if plot.slip_axis().is_some() {
            let limit =
                if line.blueprint.tyre(&line.blueprint.wheels[line.item]).grip.gives_limits() { "limit " } else { "" };
            name = format!("{name}, {limit}at {:.0} N on asphalt", load(line));
        }
        let peak = line.marked_peak().map(|[x, y]| [x, y * scale(line, subject.force)]);
        figure.peaks.extend(peak.map(|peak| (peak, colour)));
        let is_gear = plot == Plot::Gears;
        let stroke = figure.line(
            if is_gear && subject.driven { (index + 1).to_string() } else { name },
            points(line, subject),
            colour,
        );
        stroke.width = if subject.driven { 2.0 } else { 1.3 };
        stroke.dashed = !subject.driven && !is_gear && index % 2 == 1;
        stroke.labelled = is_gear && subject.driven;
        stroke.listed = !is_gear || !subject.driven && index == 0;
    }
}

/// The thin lines that put a curve in its place.
fn references(figure: &mut Figure, plot: Plot, subject: &Subject) {
    let blueprint = subject.blueprint();
    let lines = plot.lines(blueprint);
    let [from, to] = lines[lines.len() - 1].span().map(|end| end as f32);
    match plot {
        Plot::Torque | Plot::Power => {
            let per_torque = |rpm: f32| if plot == Plot::Power { rpm / RPM / 1e3 } else { 1.0 };
            let braking = |rpm: f32| blueprint.vehicle().drivetrain.ask(|law| law.braking(rpm / RPM)).unwrap_or(0.0);
            let points = sampled(from, to, |rpm| -braking(rpm) * per_torque(rpm));
            figure.guide("Throttle shut", points, subject.colour).aside(subject);
        }
        Plot::Gears => {
            figure
                .guide("Drag", sampled(0.0, to, |kmh| blueprint.resistance(kmh / KMH)), subject.colour)
                .aside(subject);
        }
        _ if plot.slip_axis().is_some() && subject.driven => {
            for (index, &line) in lines.iter().enumerate() {
                let (name, colour) = subject.line_of(plot, index);
                let contact = subject.world.vehicle().wheels()[line.item].contact;
                if let Some(contact) = contact.filter(|contact| contact.surface != Surface::Asphalt) {
                    let name = format!("{name}, on {}", format!("{:?}", contact.surface).to_lowercase());
                    figure.guide(name, points(Line { ground: Some(contact.grip), ..line }, subject), colour).listed =
                        true;
                }
                for share in [0.4, 1.8].into_iter().filter(|_| index == subject.axle.unwrap_or(0)) {
                    let other = Line { load: Some(share * load(line)), ..line };
                    if points(other, subject) != points(line, subject) {
                        let guide = figure.guide(
                            format!("{:.0} N", load(other)),
                            points(other, subject),
                            colour.gamma_multiply(0.7),
                        );
                        guide.labelled = true;
                    }
                }
            }
        }
        _ => {}
    }
}

/// The live dots and their trails.
fn follow(figure: &mut Figure, plot: Plot, subject: &Subject) {
    let blueprint = subject.blueprint();
    let whole = |figure: &mut Figure, ids: [&str; 2]| {
        figure.follow(subject, subject.colour, |sample| ids.map(|id| sample.value(Column::of(id, 0))));
    };
    let friction = |figure: &mut Figure, slip: &str, force: &str| {
        let end = plot.line(blueprint, 0).span()[1] as f32;
        figure.follow_wheels(subject, |value, _| {
            [value(slip).abs().min(end), value(force).abs() / if subject.force { 1.0 } else { value("load") }]
        });
    };
    match plot {
        Plot::LongitudinalFriction => friction(figure, "slip_ratio", "longitudinal_force"),
        Plot::LateralFriction => friction(figure, "slip_angle", "lateral_force"),
        Plot::Spring => {
            figure.follow_wheels(subject, |value, plan| [value("travel"), plan.rates.force(value("travel") / 1e3)])
        }
        Plot::Damper => {
            figure.follow_wheels(subject, |value, plan| {
                [value("damper_speed"), plan.rates.damper_force(value("damper_speed"))]
            });
        }
        Plot::Torque => whole(figure, ["rpm", "engine_torque"]),
        Plot::Power => whole(figure, ["rpm", "engine_power"]),
        Plot::Gears => figure.follow(subject, subject.colour, |sample| {
            let wheels = blueprint.wheels.iter().enumerate();
            let forces = wheels.map(|(index, plan)| sample.value(Column::of("drive_torque", index)) / plan.radius);
            [sample.value(Column::of("speed", 0)), forces.sum()]
        }),
        Plot::SteeringLock => {
            figure.follow(subject, subject.colour, |sample| {
                ["speed", "steer"].map(|id| sample.value(Column::of(id, 0)).abs())
            });
        }
    }
}
