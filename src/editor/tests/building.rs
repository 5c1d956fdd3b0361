//! Building a vehicle, and trying damage and seats.

use egui::{Key, Modifiers, PointerButton, vec2};

use super::User;
use crate::editor::commands::Command;

impl User {
    fn count(&self, list: &str) -> usize {
        self.value(list).as_array().map_or(0, Vec::len)
    }

    pub(super) fn inspects(&mut self, path: &str) {
        self.harness.state_mut().state.commands.push(Command::Inspect(path.parse().unwrap()));
        self.waits(0.2);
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
