//! An axle from behind and the vehicle from the side, with the paths that the links give the wheels.

use std::f32::consts::TAU;

use egui::Color32;
use glam::{Vec2, vec2};

use super::figures::{Subject, sampled, wide};
use crate::{
    editor::{chart::Figure, theme},
    lab::specs::height_of_mass,
    model::wheel_plan::WheelPlan,
};

fn path(points: impl IntoIterator<Item = Vec2>) -> Vec<[f64; 2]> {
    points.into_iter().map(|point| wide(point.into())).collect()
}

fn ring(centre: Vec2, radius: f32) -> Vec<[f64; 2]> {
    path((0..=40).map(|step| centre + radius * Vec2::from_angle(TAU * step as f32 / 40.0)))
}

/// From full extension to the hard stop, as rise from rest.
fn rises(plan: &WheelPlan) -> [f32; 2] {
    [-plan.sag(), plan.rates.travel - plan.sag()]
}

/// The ground at rest, and the centre of mass at this place along it.
fn stage(figure: &mut Figure, subject: &Subject, [from, to]: [f32; 2], centre: f32) {
    let height = height_of_mass(subject.blueprint());
    let mark = figure.line(
        format!("Centre of mass, {:.0} mm", height * 1e3),
        ring(vec2(centre, height), 0.015 * (to - from)),
        theme::STRONG,
    );
    mark.listed = true;
    figure.guide("Ground", path([vec2(from, 0.0), vec2(to, 0.0)]), theme::TEXT);
}

/// Where the tyre touches at this rise, seen from behind, so with the left wheel at the left.
fn contact(plan: &WheelPlan, rise: f32) -> Vec2 {
    let scrub = -plan.linkage.map_or(0.0, |linkage| linkage.sideways) + plan.direction.x / plan.direction.y.min(-0.1);
    vec2(-plan.hub_at(plan.sag()).x - scrub * rise, rise)
}

fn outline(plan: &WheelPlan, rise: f32) -> Vec<[f64; 2]> {
    let lean = plan.spin_axis.y + plan.linkage.map_or(0.0, |linkage| linkage.lean) * rise;
    let corners = [(-0.5, 0.0), (0.5, 0.0), (0.5, 2.0), (-0.5, 2.0), (-0.5, 0.0)];
    path(
        corners
            .map(|(x, y)| contact(plan, rise) + Vec2::from_angle(-lean).rotate(vec2(x * plan.width, y * plan.radius))),
    )
}

pub fn from_behind(subjects: &[Subject]) -> Figure {
    let mut figure = Figure { square: true, ..Figure::new("Axle from behind", "m", ("To the right", "m")) };
    let subject = &subjects[0];
    let blueprint = subject.blueprint();
    let rows = blueprint.rows();
    for (first, name, colour) in subject.axles() {
        let centre = vec2(0.0, blueprint.wheels[first].roll_centre());
        for &wheel in rows.iter().find(|row| row[0] == first).into_iter().flatten() {
            let plan = &blueprint.wheels[wheel];
            let rise = subject.world.vehicle().wheels().get(wheel).map_or(0.0, |now| now.compression - plan.sag());
            let now = figure.line(format!("{name} wheels"), outline(plan, rise), colour);
            now.width = 2.0;
            now.frames = false;
            now.listed = wheel == first;
            figure.include.extend(rises(plan).into_iter().flat_map(|rise| outline(plan, rise)));
            for rise in rises(plan).into_iter().filter(|_| subject.axle.is_some() || rows.len() == 1) {
                let end = figure.guide("At the ends of the travel", outline(plan, rise), colour.gamma_multiply(0.7));
                end.dashed = true;
                end.listed = wheel == first && rise <= 0.0;
            }
            let track = path(rises(plan).map(|rise| contact(plan, rise)));
            figure.line(format!("{name}: the tyre's path"), track, colour.lerp_to_gamma(Color32::WHITE, 0.5)).listed =
                wheel == first;
            figure.guide("", path([contact(plan, 0.0), centre]), colour);
        }
        let mark =
            figure.line(format!("{name} roll centre, {:.0} mm", centre.y * 1e3 + 0.0), ring(centre, 0.012), colour);
        mark.width = 3.0;
        mark.listed = true;
    }
    let half = blueprint.wheels.iter().map(|plan| plan.hub.x.abs() + plan.width).fold(0.3, f32::max);
    stage(&mut figure, subject, [-half, half], -blueprint.mass().centre.x);
    figure
}

pub fn from_the_side(subjects: &[Subject]) -> Figure {
    let mut figure = Figure { square: true, ..Figure::new("From the side", "m", ("Forward", "m")) };
    let subject = &subjects[0];
    let blueprint = subject.blueprint();
    let middle = blueprint.mass().centre.z;
    for (wheel, name, colour) in subject.axles() {
        let plan = &blueprint.wheels[wheel];
        let foot = vec2(plan.hub_at(plan.sag()).z, 0.0);
        let rise = subject.world.vehicle().wheels().get(wheel).map_or(0.0, |now| now.compression - plan.sag());
        figure.line(&name, ring(foot + Vec2::Y * (plan.radius + rise), plan.radius), colour).frames = false;
        figure.include.extend(ring(foot + Vec2::Y * plan.radius, 1.3 * plan.radius));
        let linkage = plan.linkage.unwrap_or_default();
        for (what, slope) in
            [("the brakes", linkage.braking), ("power", linkage.driving)].into_iter().filter(|line| line.1 != 0.0)
        {
            let line = figure.line(
                format!("{name}, under {what}"),
                path([foot, vec2(middle, slope * (middle - foot.x))]),
                colour,
            );
            line.dashed = what == "power";
            line.listed = true;
        }
    }
    let axis = blueprint
        .rows()
        .into_iter()
        .map(|row| &blueprint.wheels[row[0]])
        .map(|plan| vec2(plan.hub.z, plan.roll_centre()));
    figure.line("Roll axis", path(axis), theme::CHANGED).listed = true;
    let (rear, front) = blueprint.axle_span();
    stage(&mut figure, subject, [rear - 0.5, front + 0.5], middle);
    figure
}

/// `angle` is in radians, of a wheel on the left at a rise in m.
fn against_rise(title: &'static str, subjects: &[Subject], angle: fn(&WheelPlan, f32) -> f32) -> Figure {
    let mut figure = Figure::new(title, "°", ("Rise from rest", "mm"));
    let degrees =
        |plan: &WheelPlan, millimetres: f32| (angle(plan, millimetres / 1e3) * plan.hub.x.signum()).to_degrees();
    for subject in subjects {
        for (wheel, name, colour) in subject.axles() {
            let plan = &subject.blueprint().wheels[wheel];
            let [from, to] = rises(plan).map(|rise| rise * 1e3);
            figure.line(name, sampled(from, to, |rise| degrees(plan, rise)), colour).listed = true;
        }
        figure.follow_wheels(subject, |value, plan| {
            let rise = value("travel") - plan.sag() * 1e3;
            [rise, degrees(plan, rise)]
        });
    }
    figure.include.extend([[0.0, -0.3], [0.0, 0.3]]);
    figure
}

pub fn camber(subjects: &[Subject]) -> Figure {
    against_rise("Camber", subjects, |plan, rise| -plan.spin_axis.y - plan.linkage.map_or(0.0, |it| it.lean) * rise)
}

pub fn toe(subjects: &[Subject]) -> Figure {
    against_rise("Toe-in", subjects, |plan, rise| plan.spin_axis.z + plan.linkage.map_or(0.0, |it| it.steer) * rise)
}
