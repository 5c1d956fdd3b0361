//! Bringing one's own model and level, and finding them again at the next start.

use std::path::{Path, PathBuf};

use egui::{Key, Modifiers, PointerButton};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::vec3;

use super::{Stored, User};
use crate::{editor::pane::Workspace, lab::session::Pilot, model::Surface, sim::level::Notes};

impl User {
    /// A copy of a fixture, in the user's own folder.
    fn owns(&self, name: &str) -> PathBuf {
        std::fs::copy(Path::new("tests/fixtures").join(name), self.file(name)).unwrap();
        self.file(name)
    }

    fn imports_the_buggy(&mut self) {
        self.picks("File", "Import a model…");
        self.types_path(&self.owns("buggy.gltf"));
        assert!(self.sees("4.00 m long") && self.sees("4 wheels of radius 0.35 m"));
    }

    fn opens_the_level(&mut self, file: &Path) {
        self.picks("File", "Open a level…");
        self.types_path(file);
        self.waits(1.0);
    }

    fn restarts(self) -> Self {
        let Self { mut harness, folder } = self;
        let mut stored = Stored::default();
        eframe::App::save(harness.state_mut(), &mut stored);
        Self::opens_with(folder, Vec::new(), Some(&stored))
    }
}

#[test]
fn a_model_and_three_figures_give_a_car_that_meets_them() {
    let mut user = User::starts();
    user.imports_the_buggy();
    for (field, text) in [("Mass", "1300"), ("Power", "110"), ("Top speed", "200")] {
        user.types(field, text);
    }
    user.clicks("Make a new vehicle");
    let blueprint = user.state().garage.driven().document.blueprint().clone();
    assert!((blueprint.mass().total - 1300.0).abs() < 1.0 && (blueprint.wheelbase() - 2.6).abs() < 0.002);
    assert!((blueprint.peak_power / 110e3 - 1.0).abs() < 0.02);
    assert_eq!(user.value("axles[0].node"), "Wheel_FL");

    let (mut world, mut controls) = (crate::sim::World::flat(blueprint), crate::sim::Controls::default());
    controls.throttle = 1.0;
    while world.time() < 120.0 {
        world.step(controls);
    }
    let top_speed = world.vehicle().chassis().speed() * 3.6;
    assert!((top_speed / 200.0 - 1.0).abs() < 0.03, "{top_speed}");
}

#[test]
fn pieces_are_chosen_in_the_picture_or_the_list_and_a_doubtful_result_is_questioned() {
    let mut user = User::starts();
    user.imports_the_buggy();
    user.presses_button(user.finds("Preview").rect().center(), PointerButton::Primary);
    user.waits(0.2);
    assert!(user.sees("Hidden") && !user.sees("Click a piece"));
    user.picks("Piece Wheel_RL", "Hidden");
    assert!(user.sees("with 3 wheels") && user.sees("has none opposite"));
    user.picks("Piece Wheel_RL", "Wheel");
    user.types("Length", "1.55");
    user.types("Mass", "1300");
    assert!(user.sees("with 4 wheels") && user.sees("very heavy for its size"));
    user.clicks("Make a new vehicle");
    assert!(user.state().garage.driven().document.problems()[0].message.contains("very heavy for its size"));
}

#[test]
fn looks_only_changes_nothing_in_how_it_drives() {
    for preset in ["sedan", "jolt"] {
        let mut user = User::starts();
        user.clicks(&format!("Drive the {preset} preset"));
        let path = |user: &User| {
            let mut world = crate::sim::World::flat(user.state().garage.driven().document.blueprint().clone());
            let controls = crate::sim::Controls { throttle: 1.0, steer: 0.3, ..Default::default() };
            (0..1000).for_each(|_| world.step(controls));
            world.origin()
        };
        let before = path(&user);
        user.imports_the_buggy();
        user.clicks("Looks only");
        assert!(user.text().contains("buggy.gltf") && user.text().contains("Wheel_RR"));
        assert_eq!(path(&user), before);
    }
}

#[test]
fn a_jolt_car_wears_a_model_and_a_missing_one_is_only_a_warning() {
    let mut user = User::starts();
    let car = user.file("car.json");
    user.clicks("Drive the jolt preset");
    user.imports_the_buggy();
    user.clicks("Dress the driven one");
    user.presses(Modifiers::COMMAND, Key::S);
    user.types_path(&car);
    assert_eq!((user.value("model.file"), user.value("wheels[0].radius")), ("buggy.gltf".into(), 0.35.into()));
    std::fs::remove_file(user.file("buggy.gltf")).unwrap();
    assert!(crate::open(car).unwrap().problems()[0].message.contains("The plain shapes are drawn"));
}

#[test]
fn a_levels_start_places_scale_and_surfaces_are_kept_beside_it() {
    let mut user = User::starts();
    user.opens_the_level(&user.owns("yard.gltf"));
    assert!(user.chassis().origin.distance(vec3(5.0, 2.0, -10.0)) < 0.2, "{}", user.chassis().origin);
    assert_eq!(user.state().sandbox.session.lead().shown().vehicle().state.controls.brake, 1.0);
    user.clicks("Add a place");
    user.types("Name of place 1", "Pits");
    user.harness.key_down(Key::W);
    user.waits(2.0);
    user.harness.key_up(Key::W);
    user.clicks("Start here");
    let start = user.chassis().origin;
    user.picks("Surface of No name", "Ice");
    user.types("Level scale", "2");

    let mut user = user.restarts();
    assert!(start.z > -8.0 && user.chassis().origin.distance(2.0 * start) < 0.3, "{start}");
    assert_eq!(user.state().sandbox.session.lead().shown().ground().solids[0].surface, Surface::Ice);
    user.picks("Go to", "Pits");
    assert!(user.chassis().origin.distance(vec3(10.0, 4.0, -20.0)) < 0.3);
}

#[test]
fn a_lap_that_is_driven_is_timed_and_the_autopilot_follows_it() {
    let mut user = User::starts();
    std::fs::write(user.file("yard.gltf.skidpad"), "(scale: 3.0)").unwrap();
    user.opens_the_level(&user.owns("yard.gltf"));
    user.picks("Go to", "Set up this level…");
    user.clicks("Drive a lap");
    user.harness.key_down(Key::W);
    user.waits(5.0);
    user.harness.key_up(Key::W);
    let input = crate::lab::driver::Input {
        pad: crate::lab::driver::Axes { forward: 0.25, steer: 0.45, ..Default::default() },
        ..Default::default()
    };
    for _ in 0..300 {
        user.harness.state_mut().state.sandbox.session.advance(0.2, input);
        user.harness.step();
    }
    let notes: Notes = ron::from_str(&std::fs::read_to_string(user.file("yard.gltf.skidpad")).unwrap()).unwrap();
    assert!(notes.lap_length() > 50.0);
    user.picks("Driver", "Autopilot: circuit");
    let session = &mut user.harness.state_mut().state.sandbox.session;
    let before = session.laps().len();
    session.advance(90.0, Default::default());
    assert!(*session.pilot() == Pilot::Circuit && session.laps().len() >= before + 2);
}

#[test]
fn a_levels_broken_notes_are_named_and_left_alone() {
    let mut user = User::starts();
    std::fs::write(user.file("yard.gltf.skidpad"), "(\nscale: big)").unwrap();
    user.opens_the_level(&user.owns("yard.gltf"));
    assert!(user.sees("yard.gltf.skidpad") && user.state().level.is_none());
    assert_eq!(std::fs::read_to_string(user.file("yard.gltf.skidpad")).unwrap(), "(\nscale: big)");
}

#[test]
#[ignore = "needs ../shared"]
fn a_vehicle_starts_the_way_that_its_spawn_faces() {
    let mut user = User::starts();
    user.opens_the_level(Path::new("../shared/models/level_mapping.glb"));
    assert!((user.chassis().heading().to_degrees().abs() - 90.0).abs() < 1.0);
}

#[test]
fn a_restart_brings_back_the_vehicles_the_comparison_and_the_workspace() {
    let mut user = User::with_a_file();
    user.clicks("Compare with the van preset");
    user.presses(Modifiers::NONE, Key::F3);
    user.harness.state_mut().state.garage.driven_mut().document.assign(&["gravity=5"]).unwrap();
    user.presses(Modifiers::COMMAND, Key::Q);
    user.clicks("Don't save");
    let user = user.restarts();
    let running: Vec<_> = user.state().garage.running().map(|entry| entry.title()).collect();
    assert_eq!((running, user.state().garage.entries().len()), (vec!["car.ron".to_owned(), "Van".to_owned()], 2));
    assert_eq!((user.harness.state().workspaces.present, user.value("gravity")), (Workspace::Curves, 9.81.into()));
}

#[test]
fn the_first_start_offers_the_tutorial_and_the_second_does_not() {
    let mut user = User::opens_with(tempfile::tempdir().unwrap(), Vec::new(), Some(&Stored::default()));
    user.clicks("Follow the tutorial");
    user.clicks("All pages");
    let pages: Vec<_> = user
        .harness
        .query_all_by_label_contains("Read ")
        .filter(|node| node.accesskit_node().role() == egui::Role::Button)
        .filter_map(|node| node.accesskit_node().label())
        .collect();
    assert!(pages.len() > 20);
    // The harness panics at a letter that the fonts lack.
    pages.iter().for_each(|page| user.clicks(page));
    user.clicks("Read Your own level");
    assert!(user.sees("Start here"));
    assert!(!user.restarts().sees("Welcome to Skidpad"));
}

#[test]
fn the_garages_presets_stay_where_they_are_as_vehicles_are_opened() {
    let mut user = User::with_a_file();
    let place = user.finds("Drive the hatchback preset").rect();
    user.finds("Drive the hatchback preset").click();
    user.waits(0.2);
    (0..3).for_each(|_| user.presses(Modifiers::NONE, Key::G));
    assert_eq!(user.finds("Drive the hatchback preset").rect(), place);
}

#[test]
fn a_hull_is_a_count_of_points_and_a_side_view_names_its_axes() {
    let mut user = User::starts();
    user.imports_the_buggy();
    user.clicks("Make a new vehicle");
    user.inspects("body.parts[0]");
    assert!(!user.sees("shape.points[0][0]"));
    assert!(!user.finds("Y up").rect().intersects(user.finds("Z forward").rect()));
    user.clicks("Show or hide body.parts[0].shape.points");
    assert!(user.sees("shape.points[0][0]"));
    user.presses(Modifiers::NONE, Key::Num3);
    assert!(user.sees("Y up") && user.sees("Z forward") && !user.sees("X left"));
}
