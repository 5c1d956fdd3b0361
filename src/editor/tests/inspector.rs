//! Editing properties.

use super::*;

#[test]
fn drag_is_one_step_of_undo_and_revert_leaves_no_trace() {
    let mut user = User::starts();
    let original = user.text();
    let slider = user.finds("suspensions[0].preload slider").rect();
    user.drags(slider.left_center() + vec2(8.0, 0.0), vec2(0.5 * slider.width(), 0.0));
    let dragged = user.text();
    assert!(user.value("suspensions[0].preload").as_f64().unwrap() > 0.08);
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.text(), original);
    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(user.text(), dragged);

    user.types("suspensions[0].travel", "0,3");
    user.clicks("Revert suspensions[0].preload");
    assert_eq!(user.text(), original.replacen("0.32", "0.3", 1));
}

#[test]
fn bad_value_is_refused_with_its_reason_and_the_car_drives_on() {
    let mut user = User::starts();
    let original = user.text();
    user.types("suspensions[0].spring.rate", "-5");
    assert!(user.sees("suspensions[0].spring.rate: -5 cannot be simulated") && user.text() == original);
    for unreadable in ["stiff", "24,000"] {
        user.types("suspensions[0].spring.rate", unreadable);
        assert!(user.sees(&format!("“{unreadable}” is not a number like 24453 N/m")) && user.text() == original);
    }
    user.clicks("Remove suspensions[0]");
    assert!(user.sees("in use by “axles[0].suspension”") && user.text() == original);
    assert!(user.chassis().up().y > 0.99);
}

#[test]
fn numbers_can_be_typed_with_their_units() {
    let mut user = User::starts();
    let cases = [
        ("spring.rate", "15000 N/m", 15e3),
        ("spring.rate", "12.5 kN/m", 12.5e3),
        ("spring.rate", "20k", 20e3),
        ("travel", "221 mm", 0.221),
        ("travel", "0.3m", 0.3),
    ];
    for (key, typed, meant) in cases {
        let path = format!("suspensions[0].{key}");
        user.types(&path, typed);
        assert_eq!(user.value(&path), meant, "{typed}");
    }
}

#[test]
fn another_law_starts_from_the_same_spring() {
    let mut user = User::with_the_bmw();
    user.picks("suspensions[0].spring", "Frequency");
    // √(k/m)/2π, with 301.6 kg on each front wheel.
    assert!((user.value("suspensions[0].spring.frequency").as_f64().unwrap() - 1.433).abs() < 0.002);
    assert!(user.sees("sag 121 mm"));
}

#[test]
fn list_items_are_added_and_removed() {
    let mut user = User::starts();
    let original = user.text();
    user.picks("Drivetrain", "Drivetrain › Gearbox");
    assert!(user.sees("= 55 km/h at the redline"), "6,500 rpm through 3.72 and 4.1, on a radius of 0.344 m");
    user.clicks("Add to drivetrain.gearbox.ratios");
    user.clicks("Remove drivetrain.gearbox.ratios[0]");
    assert!(user.text().contains("ratios: [2.02, 1.32, 1.0, 0.81, 0.69]"));
    user.picks("Edit", "Revert to saved");

    user.picks("Axles", "Add to Axles");
    assert_eq!(user.state().sandbox.session.lead().shown().vehicle().wheels().len(), 6);
    user.clicks("Remove axles[2]");
    assert_eq!(user.text(), original);
}

#[test]
fn curve_points_are_dragged_added_and_deleted() {
    let mut user = User::starts();
    user.clicks("Steering");
    let points = |user: &User| serde_json::from_value::<Vec<[f64; 2]>>(user.value("steering.lock_at_speed")).unwrap();
    let before = points(&user);
    user.drags(user.finds("steering.lock_at_speed point 2").rect().center(), vec2(10.0, -30.0));
    assert!(points(&user)[2][0] > before[2][0] && points(&user)[2][1] > before[2][1] + 0.2);
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(points(&user), before);

    user.presses_button(user.finds("steering.lock_at_speed point 4").rect().center(), egui::PointerButton::Primary);
    user.waits(1.0);
    assert!(user.sees("Point 5"));
    let empty = user.finds("steering.lock_at_speed").rect().center() + vec2(50.0, -20.0);
    (0..2).for_each(|_| user.presses_button(empty, egui::PointerButton::Primary));
    user.waits(0.2);
    assert_eq!(points(&user).len(), before.len() + 1);
    user.presses_button(empty, egui::PointerButton::Secondary);
    user.waits(0.2);
    assert_eq!(points(&user), before);
}

#[test]
fn search_finds_by_name_and_by_help_and_a_problem_links_to_its_property() {
    let mut user = User::starts();
    user.types("Search properties", "rear drive");
    user.types("axles[1].drive", "0");
    user.types("Search properties", "tire radius");
    assert!(user.sees("tyres[0].radius"));
    user.types("Search properties", "top speed");
    assert!(user.sees("aero.drag_area") && !user.sees("axles[1].drive"));
    user.clicks(&user.reads("wheel is driven").unwrap());
    assert!(user.sees("axles[1].drive") && user.sees("No effect: this is not a driven pair"));
}

#[test]
fn new_jolt_car_is_edited_under_jolts_names() {
    let mut user = User::starts();
    user.picks("File", "New from preset");
    user.clicks("Jolt car");
    user.types("wheels[0].suspensionMaxLength", "0.4");
    assert_eq!(
        user.text(),
        include_str!("../../../presets/jolt.json").replacen("MaxLength\": 0.32", "MaxLength\": 0.4", 1)
    );
    assert_eq!(user.state().sandbox.session.lead().shown().dt(), 1.0 / 60.0);
    assert!(user.sees("No effect: the force point is not enabled"));
}

#[test]
fn every_page_and_plot_shows_for_every_preset_and_changes_nothing() {
    let mut user = User::starts();
    user.clicks("Curves");
    for (preset, curves) in crate::preset_names().zip(["Suspension", "Handling"].into_iter().cycle()) {
        user.clicks(&format!("Drive the {preset} preset"));
        user.clicks(curves);
        let document = user.state().garage.driven().document.clone();
        let pages =
            crate::editor::panels::components::below(document.root(), document.values(), &crate::model::Path::ROOT);
        for (_, _, path) in pages {
            user.harness.state_mut().state.commands.push(crate::editor::Command::Inspect(path.clone()));
            user.waits(0.15);
            assert!(user.sees(&path.to_string()) || user.sees("Add to"), "{preset} {path}");
        }
        assert!(!user.state().garage.driven().document.is_edited(), "{preset}");
    }
}

#[test]
fn a_wheel_s_label_tells_its_axle_and_side() {
    let wheels = |preset| crate::open(preset).unwrap().blueprint().wheels.clone();
    let labels = |wheels: &[_]| crate::editor::names::of_wheels(wheels).join(" ");
    assert_eq!(labels(&wheels("sedan")), "FL FR RL RR");
    assert_eq!(labels(&wheels("six-wheeler")), "1L 1R 2L 2R 3L 3R");
    assert_eq!(labels(&wheels("motorcycle")), "F R");
    let mut twinned = wheels("sedan");
    twinned.reverse();
    twinned.push(twinned[0].clone());
    assert_eq!(labels(&twinned), "RRa RL FR FL RRb");
}

#[test]
fn escape_drops_what_was_typed() {
    let mut user = User::starts();
    let original = user.text();
    for field in ["suspensions[0].spring.rate", "suspensions[0].name"] {
        user.begins_typing(field, "20000");
        user.presses(Modifiers::NONE, Key::Escape);
        assert_eq!(user.text(), original, "{field}");
    }
}

#[test]
fn a_field_that_is_scrolled_far_away_keeps_what_was_typed() {
    let mut user = User::starts();
    user.picks("Drive the tank preset", "Body");
    user.begins_typing("body.parts[0].mass", "777");
    let place = user.finds("body.parts[0].mass").rect();
    user.scrolls(place.center(), -900.0);
    assert!(user.finds("body.parts[0].mass").rect().top() < place.top() - 600.0);
    user.presses(Modifiers::NONE, Key::Enter);
    assert_eq!(user.value("body.parts[0].mass"), 777.0);
}

#[test]
fn tab_goes_to_the_end_of_a_long_page_and_back_and_the_view_follows() {
    let mut user = User::starts();
    user.picks("Drive the tank preset", "Body");
    let parts = user.value("body.parts").as_array().unwrap().len();
    let [first, last] = [0, parts - 1].map(|part| format!("body.parts[{part}].mass"));
    user.clicks(&first);
    assert!(!user.sees(&last));
    for (modifiers, goal) in [(Modifiers::NONE, &last), (Modifiers::SHIFT, &first)] {
        let arrives = |_| {
            user.presses(modifiers, Key::Tab);
            user.harness.query_all_by_label(goal).any(|field| field.is_focused())
        };
        assert!((0..400).any(arrives), "{goal}");
        assert!((80.0..690.0).contains(&user.finds(goal).rect().center().y), "{goal}");
    }
    assert!(!user.state().garage.driven().document.is_edited());
}
