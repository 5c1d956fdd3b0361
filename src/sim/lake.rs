//! The lake and its slipway. The floor is one endless plane, so the lake lies within a low bank on top of it.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};
use rapier3d::prelude::Pose;

use super::{
    ground::{Area, Ground, Ornament, OrnamentKind, Paint, Place},
    terrain,
};
use crate::{geometry::Route, model::Surface};

pub(crate) const PLACE: &str = "Lake";
pub(crate) const CENTRE: Vec2 = vec2(-150.0, -520.0);
pub(crate) const LEVEL: f32 = 3.0;
/// To the outer foot of the bank.
pub(super) const RADIUS: f32 = 290.0;
/// From the lake's bed over the bank to the grass, as (distance from the centre, height). The crest is the fourth.
const BANK: [(f32, f32); 7] =
    [(200.0, -0.02), (222.0, 2.2), (232.0, 3.5), (238.0, 3.7), (244.0, 3.6), (275.0, 0.7), (RADIUS, -0.02)];

/// The circle that the autopilot holds on the water.
pub(crate) fn circle() -> Route {
    Route::circle(CENTRE, 70.0)
}

/// A lap that winds round the buoys.
pub(crate) fn course() -> Route {
    let corners = [
        (0.0, 150.0),
        (-130.0, 110.0),
        (-170.0, -40.0),
        (-60.0, -170.0),
        (10.0, -40.0),
        (130.0, -130.0),
        (170.0, 70.0),
    ];
    Route::smooth_loop(&corners.map(|corner| CENTRE + Vec2::from(corner)), 2.0)
}

pub(super) fn add(ground: &mut Ground) {
    const SECTORS: u32 = 96;
    let at = Pose::translation(CENTRE.x, 0.0, CENTRE.y);
    for (rings, surface) in [(&BANK[..3], Surface::Sand), (&BANK[2..], Surface::Grass)] {
        let ring = terrain::sheet(rings.len() as u32, SECTORS + 1, |ring, sector| {
            let (radius, height) = rings[ring as usize];
            let around = Vec2::from_angle(TAU * sector as f32 / SECTORS as f32) * radius;
            vec3(around.x, height, around.y)
        });
        ground.solid(ring, at, surface, None);
    }
    ground.patches.push((Area::Disc { centre: CENTRE, radius: BANK[0].0 + 2.0 }, Surface::Sand));
    ground.water = Some((Area::Disc { centre: CENTRE, radius: BANK[3].0 }, LEVEL));

    // The slipway is the bank's own profile in concrete, on the side that faces the apron.
    let slipway = terrain::sheet(2, BANK.len() as u32, |edge, ring| {
        let (radius, height) = BANK[ring as usize];
        vec3([-6.0, 6.0][edge as usize], if height > 0.0 { height + 0.05 } else { height }, radius)
    });
    ground.solid(slipway, at, Surface::Asphalt, Some(Paint::Concrete));
    ground.rectangle(CENTRE + vec2(-6.0, RADIUS - 2.0), vec2(CENTRE.x + 6.0, -60.0), Surface::Asphalt);

    let course = course();
    for along in (0..course.length() as u32).step_by(45).map(|along| along as f32) {
        let buoy = course.beside(along, 12f32.copysign(course.curvature(along)));
        ground.ornaments.push(Ornament {
            kind: OrnamentKind::Buoy,
            position: vec3(buoy.x, LEVEL, buoy.y),
            heading: 0.0,
        });
    }
    let on_slipway = |radius: f32| vec3(CENTRE.x, 0.0, CENTRE.y + radius);
    ground.places.push(Place { name: PLACE, position: on_slipway(180.0), heading: PI });
    ground.places.push(Place { name: "Slipway", position: on_slipway(241.0), heading: PI });
    let person = on_slipway(234.0) + Vec3::new(7.0, 3.57, 0.0);
    ground.ornaments.push(Ornament { kind: OrnamentKind::Figure, position: person, heading: PI });
}
