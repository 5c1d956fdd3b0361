//! How a tyre changes with load and lean, and its aligning torque.

use glam::{Vec2, vec2};

use super::figures::{Subject, sampled};
use crate::{
    editor::chart::Figure,
    lab::curves::{Line, Plot},
    model::{
        Grip, Tyre,
        law::{Axis, Setting},
        wheel_plan::WheelPlan,
    },
    sim::channel::Column,
};

fn each(mut figure: Figure, subjects: &[Subject], points: impl Fn(&Tyre, &WheelPlan) -> Vec<[f64; 2]>) -> Figure {
    for subject in subjects {
        for (wheel, name, colour) in subject.axles() {
            let plan = &subject.blueprint().wheels[wheel];
            figure.line(name, points(subject.blueprint().tyre(plan), plan), colour).listed = true;
        }
    }
    figure
}

pub fn against_load(subjects: &[Subject]) -> Figure {
    let figure = Figure::new("Cornering stiffness", "N/°", ("Load", "N"));
    let mut figure = each(figure, subjects, |tyre, plan| {
        sampled(0.0, 2.2 * plan.static_load, |load| tyre.cornering_stiffness(load).to_radians())
    });
    let blueprint = subjects[0].blueprint();
    for (wheel, _, colour) in subjects[0].axles() {
        let plan = &blueprint.wheels[wheel];
        let tyre = blueprint.tyre(plan);
        let peak = |share: f32| {
            Line { load: Some(share * plan.static_load), ..Plot::LateralFriction.line(blueprint, wheel) }.peak()[1]
        };
        if figure.note.is_empty() {
            figure.note = format!("Peak friction {:.2} at rest, {:.2} at twice the load", peak(1.0), peak(2.0));
        }
        figure.follow(&subjects[0], colour, |sample| {
            let load = sample.value(Column::of("load", wheel));
            [load, tyre.cornering_stiffness(load).to_radians()]
        });
    }
    figure
}

pub fn aligning_torque(subjects: &[Subject]) -> Figure {
    let figure = Figure::new("Aligning torque", "N·m", ("Slip angle", "°"));
    let mut figure = each(figure, subjects, |tyre, plan| {
        let load = plan.static_load;
        sampled(0.0, 15.0, |degrees| {
            let slip = degrees.to_radians();
            match &tyre.grip {
                Grip::Measured { law } => {
                    let [left, right] =
                        [slip, -slip].map(|slip| law.under(load, 0.0).rolling(vec2(0.0, slip.tan()), Vec2::ONE).1);
                    (right - left) / 2.0
                }
                grip if grip.reads(Setting::Carcass) => {
                    let trail = tyre.trail(slip.tan() / (plan.friction.peak_slip[1] * tyre.stretch(load)));
                    trail * load * tyre.friction(Axis::Lateral, slip, load, tyre.surfaces.asphalt)
                }
                _ => 0.0,
            }
        })
    });
    figure.include.push([0.0, 10.0]);
    figure.follow_wheels(&subjects[0], |value, _| {
        [value("slip_angle").abs().min(15.0), -value("aligning_torque") * value("slip_angle").signum()]
    });
    figure
}

pub fn against_lean(subjects: &[Subject]) -> Figure {
    let figure = Figure::new("Peak side grip", "% of upright", ("Lean into the turn", "°"));
    let mut figure = each(figure, subjects, |tyre, plan| {
        sampled(-8.0, 8.0, |degrees| 100.0 * side_grip(tyre, plan, degrees.to_radians()) / side_grip(tyre, plan, 0.0))
    });
    figure.include.extend([[0.0, 95.0], [0.0, 105.0]]);
    let blueprint = subjects[0].blueprint();
    figure.follow_wheels(&subjects[0], |value, plan| {
        let lean = (-value("wheel_lean") * value("lateral_force").signum()).clamp(-8.0, 8.0);
        let [now, upright] = [lean.to_radians(), 0.0].map(|lean| side_grip(blueprint.tyre(plan), plan, lean));
        [lean, 100.0 * now / upright]
    });
    figure
}

/// In proportion to its peak, when it leans toward its force by this many radians.
fn side_grip(tyre: &Tyre, plan: &WheelPlan, lean: f32) -> f32 {
    match &tyre.grip {
        Grip::Measured { law } => {
            let slip = plan.friction.peak_slip[1];
            [1.0, -1.0]
                .map(|way| law.under(plan.static_load, -way * lean).rolling(vec2(0.0, way * slip), Vec2::ONE).0.y.abs())
                .iter()
                .sum()
        }
        grip if grip.reads(Setting::Carcass) => tyre.camber_factors(lean).y,
        _ => 1.0,
    }
}
