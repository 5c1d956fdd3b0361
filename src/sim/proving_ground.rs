//! The proving ground: a place for each thing that a vehicle can be asked to do.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, vec2, vec3};
use rapier3d::prelude::{Pose, SharedShape};

use super::{
    ground::{Area, Ground, OrnamentKind, Paint, Place, PropKind},
    lake,
    terrain::{self, scatter},
};
use crate::{geometry::Route, model::Surface};

pub(crate) const CIRCUIT_PLACE: &str = "Circuit";
pub(crate) const SKIDPAD_PLACE: &str = "Skidpad";
pub(crate) const HELIPAD_PLACE: &str = "Helipad";
pub(crate) const CIRCUIT_HALF_WIDTH: f32 = 6.0;
const SKIDPAD_CENTRE: Vec2 = vec2(110.0, 70.0);
/// The apron that every lane starts from ends here, as z.
const LANES_START: f32 = -20.0;

/// The painted circle that the autopilot holds.
pub(crate) fn skidpad() -> Route {
    Route::circle(SKIDPAD_CENTRE, 40.0)
}

/// The middle of the circuit. It starts at the start line.
pub(crate) fn circuit() -> Route {
    let corners = [
        (-150.0, 20.0),
        (-150.0, 60.0),
        (-150.0, 170.0),
        (-150.0, 250.0),
        (-225.0, 262.0),
        (-250.0, 195.0),
        (-215.0, 140.0),
        (-262.0, 96.0),
        (-330.0, 160.0),
        (-385.0, 110.0),
        (-352.0, 30.0),
        (-290.0, 10.0),
        (-262.0, -62.0),
        (-150.0, -66.0),
    ];
    Route::smooth_loop(&corners.map(Vec2::from), 2.0)
}

pub(crate) fn build() -> Ground {
    let mut ground = Ground { floor: Some(Surface::Grass), ..Ground::default() };
    ground.rectangle(vec2(-150.0, -60.0), vec2(400.0, LANES_START), Surface::Asphalt);
    for add in [
        add_circuit,
        add_skidpad,
        add_straight,
        add_slalom,
        add_bumps,
        add_rough_road,
        add_slopes,
        add_jump,
        add_hills,
        add_props,
        add_surfaces,
        add_helipad,
        lake::add,
    ] {
        add(&mut ground);
    }
    add_trees(&mut ground);
    ground
}

/// Names a place, and stands a person beside it for scale.
fn add_place(ground: &mut Ground, name: &'static str, position: Vec2, heading: f32) {
    let position = vec3(position.x, 0.0, position.y);
    ground.places.push(Place { name, position, heading });
    let beside = position + Quat::from_rotation_y(heading) * vec3(-7.4, 0.0, 7.0);
    ground.ornament(OrnamentKind::Figure, vec2(beside.x, beside.z), heading + 2.2);
}

/// A straight strip from the apron along +Z, with lines at its edges.
fn add_lane(ground: &mut Ground, x: f32, half_width: f32, end: f32, surface: Surface) {
    ground.rectangle(vec2(x - half_width, LANES_START), vec2(x + half_width, end), surface);
    for edge in [x - half_width + 0.4, x + half_width - 0.4].into_iter().filter(|_| surface == Surface::Asphalt) {
        ground.line(vec2(edge, LANES_START), vec2(edge, end), 0.15, Paint::White);
    }
}

pub(crate) fn add_circuit(ground: &mut Ground) {
    let route = circuit();
    let half = CIRCUIT_HALF_WIDTH;
    let band = |from, to| Area::Band { route: route.clone(), from, to };
    ground.patches.push((band(-half - 1.0, half + 1.0), Surface::Asphalt));
    ground.markings.extend([band(half - 0.2, half), band(-half, 0.2 - half)].map(|line| (line, Paint::White)));
    let quad = |from: f32, to: f32, inner: f32, outer: f32| {
        Area::Quad(
            [(from, inner), (to, inner), (to, outer), (from, outer)].map(|(along, offset)| route.beside(along, offset)),
        )
    };
    for index in 0..route.points().len() {
        let along = index as f32 * route.spacing();
        let step = route.spacing();
        if route.curvature(along).abs() > 1.0 / 110.0 {
            let paint = if index % 2 == 0 { Paint::Red } else { Paint::White };
            ground
                .markings
                .extend([1.0, -1.0].map(|side| (quad(along, along + step, side * half, side * (half + 1.0)), paint)));
        } else if index % 6 == 0 {
            ground.markings.push((quad(along, along + 3.0, -0.07, 0.07), Paint::White));
        }
    }
    for (row, column) in
        (0..3).flat_map(|row| (0..24).map(move |column| (row, column))).filter(|cell| (cell.0 + cell.1) % 2 == 0)
    {
        let along = row as f32 * 0.5;
        let offset = column as f32 * 0.5 - half;
        ground.markings.push((quad(along, along + 0.5, offset, offset + 0.5), Paint::White));
    }
    let heading = route.direction(0.0).x.atan2(route.direction(0.0).y);
    ground.ornament(OrnamentKind::Gantry { span: 2.0 * half + 5.0 }, route.at(28.0), heading);
    add_place(ground, CIRCUIT_PLACE, route.at(-6.0), heading);
}

fn add_skidpad(ground: &mut Ground) {
    ground.patches.push((Area::Disc { centre: SKIDPAD_CENTRE, radius: 75.0 }, Surface::Asphalt));
    ground.rectangle(vec2(100.0, LANES_START), vec2(120.0, 0.0), Surface::Asphalt);
    for (radius, paint) in [(20.0, Paint::White), (40.0, Paint::Yellow), (60.0, Paint::White)] {
        ground.circle(SKIDPAD_CENTRE, radius, paint);
    }
    for spoke in (0..36).map(|index| Vec2::from_angle(TAU * index as f32 / 36.0)) {
        for radius in [35.0, 43.0] {
            ground.line(SKIDPAD_CENTRE + spoke * radius, SKIDPAD_CENTRE + spoke * (radius + 2.0), 0.15, Paint::White);
        }
    }
    add_place(ground, SKIDPAD_PLACE, skidpad().at(0.0), 0.0);
}

fn add_straight(ground: &mut Ground) {
    const LENGTH: f32 = 3000.0;
    add_lane(ground, 0.0, 7.0, LENGTH + 300.0, Surface::Asphalt);
    ground.dashes(vec2(0.0, 6.0), vec2(0.0, LENGTH));
    for distance in (0..=LENGTH as u32).step_by(100) {
        let z = distance as f32;
        ground.line(vec2(-6.6, z), vec2(6.6, z), 0.3, Paint::White);
        for x in [-9.5, 9.5] {
            ground.ornament(OrnamentKind::Board(distance.to_string()), vec2(x, z), 0.0);
        }
    }
    add_place(ground, "Straight", vec2(0.0, -3.0), 0.0);
}

fn add_slalom(ground: &mut Ground) {
    add_lane(ground, -32.0, 7.0, 300.0, Surface::Asphalt);
    for index in 0..10 {
        ground.prop(PropKind::Cone, vec3(-32.0, 0.0, 40.0 + 18.0 * index as f32), 0.0);
    }
    add_place(ground, "Slalom", vec2(-32.0, -10.0), 0.0);
}

fn add_bumps(ground: &mut Ground) {
    const X: f32 = -58.0;
    add_lane(ground, X, 6.0, 200.0, Surface::Asphalt);
    // Offset, half the width, place, height and length. Those on one side only twist the body.
    let humps = [
        (0.0, 5.0, 15.0, 0.05, 0.4),
        (0.0, 5.0, 30.0, 0.08, 0.4),
        (0.0, 5.0, 50.0, 0.1, 3.6),
        (2.5, 2.5, 70.0, 0.12, 1.6),
        (-2.5, 2.5, 74.0, 0.12, 1.6),
        (2.5, 2.5, 78.0, 0.12, 1.6),
        (-2.5, 2.5, 82.0, 0.12, 1.6),
    ];
    for (offset, half_width, z, height, length) in humps {
        let arc = (0..=8)
            .map(|step| step as f32 / 4.0 - 1.0)
            .map(|along| vec2(along * length / 2.0, height * (1.0 - along * along)));
        ground.prism(vec2(X + offset, z), half_width, &arc.collect::<Vec<_>>(), Paint::Yellow);
    }
    for (offset, half_width, z, height, half_length) in
        [(0.0, 5.0, 110.0, 0.05, 4.0), (0.0, 5.0, 135.0, 0.1, 4.0), (2.6, 2.4, 170.0, 0.14, 12.0)]
    {
        let pose = Pose::from_translation(vec3(X + offset, 0.0, z));
        ground.solid(
            SharedShape::cuboid(half_width, height, half_length),
            pose,
            Surface::Asphalt,
            Some(Paint::Concrete),
        );
    }
    add_place(ground, "Kerbs and bumps", vec2(X, -10.0), 0.0);
}

fn add_rough_road(ground: &mut Ground) {
    add_lane(ground, -82.0, 4.0, 240.0, Surface::Gravel);
    ground.solid(
        terrain::rough_road(200.0, terrain::ROAD_CLASS_D),
        Pose::from_translation(vec3(-82.0, 0.0, 5.0)),
        Surface::Gravel,
        None,
    );
    add_place(ground, "Rough road", vec2(-82.0, -12.0), 0.0);
}

fn add_slopes(ground: &mut Ground) {
    ground.rectangle(vec2(-110.0, -190.0), vec2(-30.0, -60.0), Surface::Asphalt);
    for (index, degrees) in [5.0f32, 10.0, 15.0, 25.0, 35.0].into_iter().enumerate() {
        let x = -42.0 - 14.0 * index as f32;
        let slope = degrees.to_radians().tan();
        // Half the slope at the foot and the brow lets a car with overhangs onto it.
        let side =
            [(-32.0, 0.0), (-28.0, 2.0), (-10.0, 20.0), (-6.0, 22.0)].map(|(along, rise)| vec2(along, rise * slope));
        let mirrored =
            |points: &[Vec2]| points.iter().flat_map(|point| [*point, *point * vec2(-1.0, 1.0)]).collect::<Vec<_>>();
        ground.prism(vec2(x, -125.0), 4.5, &mirrored(&side[..2]), Paint::Concrete);
        ground.prism(
            vec2(x, -125.0),
            4.49,
            &mirrored(&[side[1].with_y(0.0), side[1], side[2], side[3]]),
            Paint::Concrete,
        );
        ground.ornament(OrnamentKind::Board(format!("{degrees}°")), vec2(x + 6.0, -92.0), PI);
    }
    add_place(ground, "Slopes", vec2(-70.0, -66.0), PI);
}

fn add_jump(ground: &mut Ground) {
    const X: f32 = -108.0;
    add_lane(ground, X, 6.0, 280.0, Surface::Asphalt);
    ground.prism(vec2(X, 90.0), 4.0, &[vec2(-14.0, 0.0), vec2(0.0, 1.1), vec2(0.0, 0.0)], Paint::Concrete);
    ground.prism(
        vec2(X, 90.0),
        3.99,
        &[vec2(-8.0, 0.0), vec2(0.0, 1.6), vec2(0.4, 1.6), vec2(3.0, 0.0)],
        Paint::Yellow,
    );
    for distance in [10, 20, 30, 40] {
        let z = 90.0 + distance as f32;
        ground.line(vec2(X - 5.6, z), vec2(X + 5.6, z), 0.25, Paint::Yellow);
        ground.ornament(OrnamentKind::Board(distance.to_string()), vec2(X + 8.0, z), 0.0);
    }
    add_place(ground, "Jump", vec2(X, -15.0), 0.0);
}

const HILLS: (Vec2, f32) = (vec2(230.0, -210.0), 140.0);

fn add_hills(ground: &mut Ground) {
    let (centre, half) = HILLS;
    ground.solid(terrain::hills(half), Pose::from_translation(vec3(centre.x, 0.0, centre.y)), Surface::Grass, None);
    add_place(ground, "Hills", vec2(centre.x, -52.0), PI);
}

fn add_props(ground: &mut Ground) {
    ground.rectangle(vec2(-10.0, -170.0), vec2(60.0, -60.0), Surface::Asphalt);
    for (row, column) in (0..3).flat_map(|row| (0..4 - row).map(move |column| (row as f32, column as f32))) {
        ground.prop(PropKind::Crate, vec3(23.7 + 0.86 * (column + row / 2.0), 0.8 * row, -105.0), 0.0);
    }
    for (x, z) in [(36.0, -100.0), (35.6, -101.0), (36.4, -101.0), (35.2, -102.0), (36.8, -102.0)] {
        ground.prop(PropKind::Barrel, vec3(x, 0.0, z), 0.0);
    }
    // A see-saw, with its near end down.
    ground.prism(vec2(12.0, -104.0), 1.6, &[vec2(-0.5, 0.0), vec2(0.0, 0.5), vec2(0.5, 0.0)], Paint::Yellow);
    ground.prop(PropKind::Plank, vec3(12.0, 0.478, -103.75), (0.5f32 / 4.75).asin());
    add_place(ground, "Loose props", vec2(25.0, -66.0), PI);
}

fn add_surfaces(ground: &mut Ground) {
    let named = [
        ("Gravel", Surface::Gravel),
        ("Sand", Surface::Sand),
        ("Mud", Surface::Mud),
        ("Ice", Surface::Ice),
        ("Grass", Surface::Grass),
    ];
    for (index, (name, surface)) in named.into_iter().enumerate() {
        let x = 220.0 + 40.0 * index as f32;
        add_lane(ground, x, 20.0, 220.0, surface);
        add_place(ground, name, vec2(x, -12.0), 0.0);
    }
    // Ice under one side only, to try differentials and brakes on.
    add_lane(ground, 24.0, 6.0, 140.0, Surface::Asphalt);
    ground.rectangle(vec2(24.0, 0.0), vec2(29.4, 120.0), Surface::Ice);
    add_place(ground, "Split grip", vec2(24.0, 5.0), 0.0);
}

fn add_helipad(ground: &mut Ground) {
    const PAD: Vec2 = vec2(-12.0, -205.0);
    ground.patches.push((Area::Disc { centre: PAD, radius: 26.0 }, Surface::Asphalt));
    ground.rectangle(vec2(-10.0, -190.0), vec2(2.0, -168.0), Surface::Asphalt);
    ground.markings.push((Area::Disc { centre: PAD, radius: 11.0 }, Paint::Concrete));
    ground.markings.push((Area::Band { route: Route::circle(PAD, 8.5), from: -0.3, to: 0.3 }, Paint::Yellow));
    for (from, to) in [((-2.0, -3.5), (-2.0, 3.5)), ((2.0, -3.5), (2.0, 3.5)), ((-2.0, 0.0), (2.0, 0.0))] {
        ground.line(PAD + Vec2::from(from), PAD + Vec2::from(to), 0.8, Paint::White);
    }
    ground.ornament(OrnamentKind::Windsock, PAD + vec2(16.0, 12.0), 0.9);
    add_place(ground, HELIPAD_PLACE, PAD, 0.0);
}

fn add_trees(ground: &mut Ground) {
    let around = (0..900)
        .map(|index| (vec2(scatter(index, 1), scatter(index, 2)) - 0.5) * vec2(1150.0, 900.0) + vec2(0.0, 40.0));
    let along_straight = (0..260).map(|index| {
        vec2((22.0 + 50.0 * scatter(index, 3)).copysign(scatter(index, 4) - 0.5), 340.0 + 11.0 * index as f32)
    });
    let round_lake = (0..200).map(|index| {
        lake::CENTRE + Vec2::from_angle(TAU * scatter(index, 7)) * (lake::RADIUS + 60.0 * scatter(index, 8))
    });
    for (index, point) in around.chain(along_straight).chain(round_lake).enumerate() {
        let mut clearing =
            (0..9).map(|side| point + Vec2::from_angle(TAU * side as f32 / 8.0) * if side < 8 { 13.0 } else { 0.0 });
        let in_use = clearing.any(|point| ground.patch_at(point).is_some())
            || (point - HILLS.0).abs().max_element() < HILLS.1
            || point.distance(lake::CENTRE) < lake::RADIUS;
        if !in_use {
            let height = 6.0 + 7.0 * scatter(index as u32, 5);
            ground.ornament(OrnamentKind::Tree { height }, point, TAU * scatter(index as u32, 6));
        }
    }
}
