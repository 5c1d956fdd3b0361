//! Building a vehicle, importing models and levels, and trying damage and seats.

use std::path::PathBuf;

use egui::{Key, Modifiers, PointerButton, vec2};

use super::User;
use crate::editor::commands::Command;

fn fixture(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "fixtures", name].iter().collect()
}

impl User {
    fn count(&self, list: &str) -> usize {
        self.value(list).as_array().map_or(0, Vec::len)
    }

    pub(super) fn inspects(&mut self, path: &str) {
        self.harness.state_mut().state.commands.push(Command::Inspect(path.parse().unwrap()));
        self.waits(0.2);
    }

    fn imports(&mut self, file: &std::path::Path, answer: &str) {
        self.picks("File", "Import a model…");
        self.types_path(file);
        assert!(self.sees("4.00 m long") && self.sees("4 wheels of radius 0.35 m"));
        self.clicks(answer);
    }

    fn clicks_the_vehicle(&mut self) {
        let picture = self.finds("Sandbox").rect();
        self.presses_button(picture.center() + vec2(0.0, 0.16 * picture.height()), PointerButton::Primary);
        self.waits(0.2);
    }
}

#[test]
fn components_are_added_duplicated_renamed_and_removed_while_driving_with_undo() {
    let mut user = User::starts();
    let original = user.text();
    user.harness.key_down(Key::W);
    user.waits(2.0);
    user.harness.key_up(Key::W);
    user.inspects("components");
    user.picks("Add to Components", "Thruster");
    user.clicks("Duplicate components[0]");
    user.types("components[1].name", "booster");
    assert_eq!((user.count("components"), user.value("components[1].name")), (2, "booster".into()));
    user.clicks("Remove components[1]");
    assert!(user.count("components") == 1 && user.chassis().speed() > 2.0);
    (0..4).for_each(|_| user.presses(Modifiers::COMMAND, Key::Z));
    assert_eq!(user.text(), original);
}

#[test]
fn a_click_selects_a_part_and_its_handles_move_and_size_it_in_one_step_each() {
    let mut user = User::starts();
    user.waits(1.0);
    let original = user.text();
    user.clicks_the_vehicle();
    let part = user.state().panels.inspector.selection(&user.state().garage.driven().document).to_string();
    assert!(part.starts_with("body.parts["), "{part}");
    for (handle, key, drag) in [("Move up", "position[1]", -20.0), ("Size up", "shape.size[1]", 20.0)] {
        let number = |user: &User| user.value(&format!("{part}.{key}")).as_f64().unwrap();
        let before = number(&user);
        user.drags(user.finds(handle).rect().center(), vec2(0.0, drag));
        assert!(number(&user) > before + 0.05, "{handle}");
    }
    (0..2).for_each(|_| user.presses(Modifiers::COMMAND, Key::Z));
    assert_eq!(user.text(), original);
}

#[test]
fn a_model_and_three_figures_give_a_car_that_meets_them() {
    let mut user = User::starts();
    user.imports(&fixture("buggy.gltf"), "Make a new vehicle");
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
fn a_jolt_car_wears_a_model_and_a_missing_one_is_only_a_warning() {
    let mut user = User::starts();
    let (model, car) = (user.file("buggy.gltf"), user.file("car.json"));
    std::fs::copy(fixture("buggy.gltf"), &model).unwrap();
    user.clicks("Drive the jolt preset");
    user.imports(&model, "Dress the driven one");
    user.presses(Modifiers::COMMAND, Key::S);
    user.types_path(&car);
    assert_eq!((user.value("model.file"), user.value("wheels[0].radius")), ("buggy.gltf".into(), 0.35.into()));
    std::fs::remove_file(model).unwrap();
    assert!(crate::open(car).unwrap().problems()[0].message.contains("The plain shapes are drawn"));
}

#[test]
fn a_level_replaces_the_proving_ground_and_the_car_starts_at_its_spawn() {
    let mut user = User::starts();
    user.picks("File", "Open a level…");
    user.types_path(&fixture("yard.gltf"));
    user.waits(2.0);
    assert!(user.chassis().origin.distance(glam::vec3(5.0, 2.0, -10.0)) < 0.2, "{}", user.chassis().origin);
}

#[test]
fn a_click_shoots_and_the_panel_shows_health_and_events_until_repaired() {
    let mut user = User::starts();
    user.clicks("Damage and seats");
    let whole = user.reads("Health of hull").unwrap();
    user.clicks("Shoot");
    user.clicks_the_vehicle();
    assert!(user.sees("bullet damage") && user.reads("Health of hull") != Some(whole.clone()));
    user.clicks("Repair");
    assert_eq!(user.reads("Health of hull"), Some(whole));
}

#[test]
fn the_tank_s_gun_wrecks_a_spawned_car() {
    let mut user = User::starts();
    user.clicks("Drive the tank preset");
    user.clicks("Damage and seats");
    user.picks("Spawn", "Van");
    user.waits(1.0);
    user.harness.key_down(Key::K);
    user.waits(0.2);
    user.harness.key_up(Key::K);
    user.harness.key_down(Key::V);
    user.waits(6.0);
    assert!(user.sees("Van 1: Destroyed"));
}

#[test]
fn seats_are_changed_and_left_by_key() {
    let mut user = User::starts();
    user.waits(1.0);
    let seat = |user: &User| user.state().sandbox.shown().lead().shown().vehicle().seat();
    let seats = [Key::Y, Key::U, Key::U].map(|key| {
        user.presses(Modifiers::NONE, key);
        seat(&user)
    });
    assert_eq!(seats, [Some(1), None, Some(1)]);
}

#[test]
fn a_folder_s_vehicles_are_listed_and_spawned() {
    let mut user = User::starts();
    crate::open("boat").unwrap().save_as(&user.file("skiff.ron")).unwrap();
    std::fs::write(user.file("package.json"), "{}").unwrap();
    user.clicks("List a folder of vehicles");
    let folder = user.folder.path().to_owned();
    user.types_path(&folder);
    assert!(!user.sees("package.json"));
    user.clicks("Spawn skiff.ron");
    assert_eq!(user.state().sandbox.shown().lead().shown().others().len(), 1);
}

#[test]
fn a_helicopter_shows_its_keys_and_takes_off_with_one() {
    let mut user = User::starts();
    user.clicks("Drive the helicopter preset");
    user.waits(1.0);
    let start = user.chassis().origin;
    user.harness.key_down(Key::Space);
    user.waits(4.0);
    assert!(user.sees("Rise, sink"));
    let moved = user.chassis().origin - start;
    assert!(moved.y > 8.0 && moved.with_y(0.0).length() < 1.0, "{moved}");
}
