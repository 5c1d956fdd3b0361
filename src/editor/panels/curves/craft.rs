//! Curves for tracks, riders, hulls, thrusters, rotors, legs and hover.

use glam::Vec3;

use super::figures::{self, Maker, Subject, sampled, wide};
use crate::{
    editor::chart::Figure,
    lab::curves::Plot,
    model::{
        Blueprint, Component,
        component::{ThrustControl, of_kind},
        units::{KMH, STANDARD_GRAVITY, WATER_DENSITY},
    },
    sim::{
        channel::{self, Column},
        telemetry::Sample,
        water::Waterline,
    },
};

/// The three that tell most about a vehicle.
pub fn most_telling(blueprint: &Blueprint) -> [Maker; 3] {
    let (vehicle, can) = (blueprint.vehicle(), blueprint.can);
    let all: [(bool, Maker); 12] = [
        (can.tracked, track_difference),
        (can.leans, lean),
        (can.floats, buoyancy),
        (of_kind!(vehicle, MainRotor).next().is_some(), lift),
        (of_kind!(vehicle, Thruster).next().is_some(), thrust),
        (of_kind!(vehicle, HoverDrive).next().is_some(), hover_drive),
        (of_kind!(vehicle, HoverDrive).next().is_some(), slope_limit),
        (of_kind!(vehicle, Leg).next().is_some() || of_kind!(vehicle, HoverSpring).next().is_some(), ray_springs),
        (can.floats, planing),
        (can.rolls, |subjects| super::laws::figure(Plot::Gears, subjects)),
        (true, figures::g_g),
        (true, figures::track_map),
    ];
    let mut apt = all.into_iter().filter(|figure| figure.0).map(|figure| figure.1);
    std::array::from_fn(|_| apt.next().unwrap_or(figures::travel_histogram))
}

fn value(sample: Sample, id: &str) -> f32 {
    sample.value(Column::of(id, 0))
}

/// The sum of a channel over the components that are `wanted`.
fn total(sample: Sample, blueprint: &Blueprint, id: &str, wanted: fn(&Component) -> bool) -> f32 {
    let columns = channel::recorded(blueprint)
        .enumerate()
        .filter(|(_, index)| wanted(blueprint.component(&blueprint.component_plans[*index])));
    columns.map(|(number, _)| sample.value(Column::of(id, number))).sum()
}

fn each(mut figure: Figure, subjects: &[Subject], draw: impl Fn(&mut Figure, &Subject, &Blueprint)) -> Figure {
    figure.include.push([0.0, 0.0]);
    subjects.iter().for_each(|subject| draw(&mut figure, subject, subject.blueprint()));
    figure
}

fn track_difference(subjects: &[Subject]) -> Figure {
    each(Figure::new("Outer track less inner", "km/h", ("Speed", "km/h")), subjects, |figure, subject, blueprint| {
        if let Some(tracks) = of_kind!(blueprint.vehicle(), Tracks).next() {
            figure.line("Full input", sampled(0.0, 80.0, |kmh| tracks.speed_difference.at(kmh) * KMH), subject.colour);
            figure.follow(subject, subject.colour, |at| {
                [value(at, "speed"), (value(at, "left_track") - value(at, "right_track")).abs()]
            });
        }
    })
}

fn lean(subjects: &[Subject]) -> Figure {
    each(Figure::new("Lean", "°", ("Lateral acceleration", "g")), subjects, |figure, subject, blueprint| {
        if let Some(lean) = of_kind!(blueprint.vehicle(), Lean).next() {
            let balance =
                |g: f32| (g * STANDARD_GRAVITY).atan2(blueprint.vehicle().gravity).to_degrees().min(lean.max_lean_deg);
            figure.line("In balance", sampled(0.0, 1.4, balance), subject.colour);
            figure.follow(subject, subject.colour, |at| [value(at, "lateral_g").abs(), value(at, "roll").abs()]);
        }
    })
}

fn buoyancy(subjects: &[Subject]) -> Figure {
    each(Figure::new("Buoyancy when level", "N", ("Draught", "m")), subjects, |figure, subject, blueprint| {
        let heights = || blueprint.wetted().iter().flat_map(|part| part.faces.as_flattened()).map(|corner| corner.y);
        let Some((keel, top)) =
            heights().reduce(f32::min).zip(heights().reduce(f32::max)).filter(|_| blueprint.can.floats)
        else {
            return;
        };
        let displaced = |draught: f32| {
            let line = Waterline { up: Vec3::Y, level: keel + draught };
            blueprint
                .wetted()
                .iter()
                .filter(|part| part.settings.buoyancy > 0.0)
                .map(|part| line.below(part).0 * part.settings.buoyancy)
                .sum::<f32>()
        };
        let draughts = (0..=24).map(|step| (top - keel) * step as f32 / 24.0);
        figure.line(
            "Buoyancy",
            draughts
                .map(|draught| wide([draught, displaced(draught) * WATER_DENSITY * blueprint.vehicle().gravity]))
                .collect(),
            subject.colour,
        );
        figure
            .line("Weight", [0.0, top - keel].map(|draught| wide([draught, blueprint.weight()])).into(), subject.colour)
            .aside(subject);
        figure.follow(subject, subject.colour, |at| [value(at, "draught"), value(at, "buoyancy")]);
    })
}

fn planing(subjects: &[Subject]) -> Figure {
    each(
        Figure::new("Weight carried by planing", "%, last minute", ("Speed", "km/h")),
        subjects,
        |figure, subject, blueprint| {
            let point =
                |at: Sample| [value(at, "speed"), 100.0 * value(at, "planing_lift") / blueprint.weight().max(1.0)];
            figure.clouds.push((
                subject.recent(1200).map(point).map(wide).filter(|point| point[1].is_finite()).collect(),
                subject.colour.gamma_multiply(0.4),
            ));
            figure.include.push([f64::from(subject.world.vehicle().chassis().speed() * KMH).max(70.0), 100.0]);
            figure.follow(subject, subject.colour, point);
        },
    )
}

fn lift(subjects: &[Subject]) -> Figure {
    each(Figure::new("Lift", "N", ("Collective", "%")), subjects, |figure, subject, blueprint| {
        let rotors = || of_kind!(blueprint.vehicle(), MainRotor);
        let (share, height) =
            (blueprint.weight() / rotors().count() as f32, subject.world.vehicle().chassis().centre().y);
        let lift = |input: f32| rotors().map(|rotor| rotor.lift(share, rotor.collective(input / 100.0), height)).sum();
        figure.line("Lift", sampled(-100.0, 100.0, lift), subject.colour);
        figure
            .line("Weight", [-100.0, 100.0].map(|input| wide([input, blueprint.weight()])).into(), subject.colour)
            .aside(subject);
        figure.follow(subject, subject.colour, |at| {
            [value(at, "rise_input"), total(at, blueprint, "force", |it| matches!(it, Component::MainRotor(_)))]
        });
        // Banked, a rotor gives more than its collective asks for.
        figure.include.extend(figure.dots.last().map(|dot| dot.0));
    })
}

fn thrust(subjects: &[Subject]) -> Figure {
    each(Figure::new("Thrust and drag", "N", ("Speed", "km/h")), subjects, |figure, subject, blueprint| {
        let forward = || {
            of_kind!(blueprint.vehicle(), Thruster).filter(|thruster| {
                !matches!(thruster.control, ThrustControl::Rise | ThrustControl::Roll | ThrustControl::Pitch)
            })
        };
        let fastest = forward()
            .map(|thruster| if thruster.stall_speed > 0.0 { thruster.stall_speed } else { 80.0 })
            .fold(5.0, f32::max)
            * KMH;
        let thrust = |kmh: f32| {
            forward()
                .map(|thruster| {
                    thruster.thrust(kmh / KMH) * thruster.direction.z * if thruster.mirror { 2.0 } else { 1.0 }
                })
                .sum()
        };
        figure.line("Thrust", sampled(0.0, fastest, thrust), subject.colour);
        figure
            .line("Air drag", sampled(0.0, fastest, |kmh| blueprint.resistance(kmh / KMH)), subject.colour)
            .aside(subject);
        figure.follow(subject, subject.colour, |at| {
            [value(at, "speed"), total(at, blueprint, "force", |it| matches!(it, Component::Thruster(_)))]
        });
        if blueprint.can.floats {
            figure.title = "Thrust; water drag in blue";
            let drag = subject
                .recent(800)
                .map(|at| wide([value(at, "speed"), value(at, "water_drag")]))
                .filter(|point| point[1] > 0.0);
            figure.clouds.push((drag.collect(), crate::editor::theme::ACCENT.gamma_multiply(0.5)));
        }
    })
}

fn hover_drive(subjects: &[Subject]) -> Figure {
    each(Figure::new("Drive and drag", "m/s²", ("Speed", "km/h")), subjects, |figure, subject, blueprint| {
        if let Some(drive) = of_kind!(blueprint.vehicle(), HoverDrive).next() {
            let top = drive.top_speed * KMH;
            figure.line(
                "Drive",
                [[0.0, drive.acceleration], [top, drive.acceleration], [top, 0.0]].map(wide).into(),
                subject.colour,
            );
            figure
                .line(
                    "Drag",
                    sampled(0.0, top * drive.boost_scale.max(1.0), |kmh| drive.drag_at(kmh / KMH)),
                    subject.colour,
                )
                .aside(subject);
            figure.follow(subject, subject.colour, |at| {
                [
                    value(at, "speed"),
                    drive.drag_at(value(at, "speed") / KMH) + STANDARD_GRAVITY * value(at, "longitudinal_g"),
                ]
            });
        }
    })
}

fn slope_limit(subjects: &[Subject]) -> Figure {
    each(Figure::new("Drive left uphill", "%", ("Slope", "°")), subjects, |figure, subject, blueprint| {
        if let Some(drive) = of_kind!(blueprint.vehicle(), HoverDrive).next() {
            figure.line("Drive", sampled(0.0, 60.0, |slope| 100.0 * drive.uphill_share(slope)), subject.colour);
            figure.follow(subject, subject.colour, |at| {
                [value(at, "pitch").max(0.0), 100.0 * drive.uphill_share(value(at, "pitch"))]
            });
        }
    })
}

fn ray_springs(subjects: &[Subject]) -> Figure {
    each(Figure::new("Legs and cushions", "N", ("Compression", "mm")), subjects, |figure, subject, blueprint| {
        for (plan, state) in blueprint.component_plans.iter().zip(&subject.world.vehicle().state.components) {
            let (length, force): (f32, &dyn Fn(f32) -> f32) = match blueprint.component(plan) {
                Component::Leg(leg) => (leg.length, &|compression| leg.force(compression)),
                Component::HoverSpring(spring) => {
                    (spring.reach, &|compression| spring.rates(blueprint).0 * compression)
                }
                _ => continue,
            };
            figure.line(plan.name.clone(), sampled(0.0, length * 1e3, |mm| force(mm / 1e3)), subject.colour);
            let compression = state.ground.map_or(0.0, |distance| length - distance);
            figure.dots.push((wide([compression * 1e3, force(compression)]), subject.colour, 3.0));
        }
    })
}
