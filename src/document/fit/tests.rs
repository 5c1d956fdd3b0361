//! Wheels are found in models that are built here, with no names to help.

use std::{f32::consts::TAU, sync::Arc};

use glam::{Quat, Vec2, Vec3, vec3};

use super::{Fit, Survey};
use crate::{
    geometry::scene::{Node, Patch, Scene, bounds},
    model::Axis,
};

type Triangles = Vec<[Vec3; 3]>;

/// A profile of (along X, radius) turned about X.
fn turned(centre: Vec3, turn: Quat, profile: &[(f32, f32)], sides: u32) -> Triangles {
    let point = |(x, radius): (f32, f32), side: u32| {
        let around = Vec2::from_angle(TAU * (side % sides) as f32 / sides as f32) * radius;
        centre + turn * vec3(x, around.x, around.y)
    };
    let quads = profile.windows(2).flat_map(|leg| (0..sides).map(move |side| (leg[0], leg[1], side)));
    let halves = |(a, b, side)| {
        [[point(a, side), point(b, side), point(b, side + 1)], [point(a, side), point(b, side + 1), point(a, side + 1)]]
    };
    quads.flat_map(halves).collect()
}

fn wheel(centre: Vec3, steer_deg: f32) -> Triangles {
    turned(
        centre,
        Quat::from_rotation_y(steer_deg.to_radians()),
        &[(-0.1, 0.0), (-0.1, 0.3), (0.1, 0.3), (0.1, 0.0)],
        24,
    )
}

fn body(half_width: f32) -> Triangles {
    let square = turned(
        Vec3::ZERO,
        Quat::from_rotation_x(TAU / 8.0),
        &[(-1.0, 0.0), (-1.0, 2f32.sqrt()), (1.0, 2f32.sqrt()), (1.0, 0.0)],
        4,
    );
    square
        .into_iter()
        .map(|corners| corners.map(|corner| corner * vec3(half_width, 0.5, 2.0) + Vec3::Y * 0.8))
        .collect()
}

fn corners() -> [Vec3; 4] {
    [(0.8, 1.3), (-0.8, 1.3), (0.8, -1.3), (-0.8, -1.3)].map(|(x, z)| vec3(x, 0.3, z))
}

/// One node for each list.
fn survey(meshes: Vec<Triangles>) -> Survey {
    let node = |(index, triangles): (usize, Triangles)| {
        let positions = triangles.concat();
        let mut patch = Patch {
            triangles: (0..triangles.len() as u32)
                .map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner))
                .collect(),
            texture_points: vec![Vec2::ZERO; positions.len()],
            bounds: bounds(positions.iter().copied()).unwrap(),
            positions,
            ..Patch::default()
        };
        patch.smooth();
        Node { name: format!("Object {index}"), patches: vec![patch], ..Node::default() }
    };
    let mut scene = Scene::default();
    scene.nodes = meshes.into_iter().enumerate().map(node).collect();
    Survey::guess(Arc::new(scene))
}

#[track_caller]
fn assert_four_wheels(fit: &Fit, width: f32) {
    assert_eq!(fit.axles.iter().map(Vec::len).collect::<Vec<_>>(), [2, 2]);
    for (wheel, centre) in fit.axles.concat().iter().zip(corners()) {
        let errors = [wheel.centre.distance(centre), wheel.radius - 0.3, wheel.width - width];
        assert!(errors.iter().all(|error| error.abs() < 0.003), "{wheel:?}");
    }
}

#[test]
fn wheels_with_nodes_of_their_own_keep_those() {
    let survey = survey([body(0.7)].into_iter().chain(corners().map(|at| wheel(at, 0.0))).collect());
    assert_four_wheels(&survey.fit().unwrap(), 0.2);
    assert_eq!(survey.model.cut_outs, []);
}

#[test]
fn wheels_are_cut_from_one_mesh_and_a_spare_is_left_on_the_body() {
    let spare = wheel(vec3(0.8, 0.9, 0.0), 0.0);
    let survey = survey(vec![[body(0.7), spare, corners().map(|at| wheel(at, 0.0)).concat()].concat()]);
    assert_four_wheels(&survey.fit().unwrap(), 0.2);
}

#[test]
fn an_axle_in_one_piece_is_split() {
    let profile =
        [(-0.9, 0.0), (-0.9, 0.3), (-0.7, 0.3), (-0.7, 0.04), (0.7, 0.04), (0.7, 0.3), (0.9, 0.3), (0.9, 0.0)];
    let axles = [1.3, -1.3].map(|z| turned(vec3(0.0, 0.3, z), Quat::IDENTITY, &profile, 24));
    assert_four_wheels(&survey([body(0.7)].into_iter().chain(axles).collect()).fit().unwrap(), 0.2);
}

#[test]
fn twin_tyres_are_one_wheel() {
    let twins = corners().into_iter().flat_map(|at| [-0.11, 0.11].map(|x| wheel(at + Vec3::X * x, 0.0)));
    assert_four_wheels(&survey([body(0.55)].into_iter().chain(twins).collect()).fit().unwrap(), 0.42);
}

#[test]
fn steered_wheels_are_straightened_and_tell_which_end_is_the_front() {
    let wheels = corners().map(|at| wheel(at, if at.z < 0.0 { 30.0 } else { 0.0 }));
    let survey = survey([body(0.55)].into_iter().chain(wheels).collect());
    assert_four_wheels(&survey.fit().unwrap(), 0.2);
    assert_eq!(survey.model.forward, Axis::MinusZ);
}

#[test]
fn a_model_in_centimetres_with_z_up_is_stood_on_its_wheels() {
    let place = |corner: Vec3| 100.0 * vec3(corner.z, corner.x, corner.y);
    let meshes = [body(0.7)].into_iter().chain(corners().map(|at| wheel(at, 0.0)));
    let survey = survey(meshes.map(|mesh| mesh.into_iter().map(|corners| corners.map(place)).collect()).collect());
    assert_eq!((survey.model.up, survey.model.scale), (Axis::PlusZ, 0.01));
    assert_four_wheels(&survey.fit().unwrap(), 0.2);
}

#[test]
fn a_bike_has_two_wheels_and_the_floor_under_it_is_hidden() {
    let floor = vec![[vec3(-5.0, 0.0, -5.0), vec3(5.0, 0.0, -5.0), vec3(0.0, 0.0, 5.0)]];
    let survey = survey(vec![floor, body(0.2), wheel(vec3(0.0, 0.3, 1.3), 0.0), wheel(vec3(0.0, 0.3, -1.3), 0.0)]);
    assert_eq!(survey.model.hidden, ["Object 0"]);
    assert_eq!(survey.fit().unwrap().axles.iter().map(Vec::len).collect::<Vec<_>>(), [1, 1]);
}

#[test]
fn a_model_that_stands_askew_is_turned_square() {
    let place = |corner: Vec3| Quat::from_rotation_y(30f32.to_radians()) * corner;
    let meshes = [body(0.7)].into_iter().chain(corners().map(|at| wheel(at, 0.0)));
    let survey = survey(meshes.map(|mesh| mesh.into_iter().map(|corners| corners.map(place)).collect()).collect());
    assert_eq!(survey.model.turn_deg, -30.0);
    assert_four_wheels(&survey.fit().unwrap(), 0.2);
}
