//! From a warning or a wish to a tune, and out to a game.

use egui::{Key, Modifiers, PointerButton};

use super::User;

impl User {
    fn varies(&mut self, search: &str, name: &str) {
        self.clicks("Add a property");
        self.harness.event(egui::Event::Text(search.to_owned()));
        self.waits(0.15);
        self.clicks(name);
    }
}

#[test]
fn a_warning_is_explained_previewed_fixed_undone_and_dismissed() {
    let mut user = User::starts();
    user.types("suspensions[0].spring.rate", "6000");
    assert!(user.sees("rests on its bump stops"));
    user.picks("Fix… BumpStops", "Try as a ghost");
    assert!(user.sees("Sedan · fixed") && user.value("suspensions[0].spring.rate") == 6000.0);
    user.picks("Fix… BumpStops", "Apply");
    assert!(!user.sees("rests on its bump stops"));
    user.presses(Modifiers::COMMAND, Key::Z);
    user.clicks("Dismiss BumpStops");
    assert!(!user.sees("rests on its bump stops") && user.text().contains("dismissed: [BumpStops]"));
}

#[test]
fn a_bench_result_shows_what_moves_it() {
    let mut user = User::starts();
    user.clicks("Test bench");
    user.waits_until(|user| user.reads("Centre of mass height: ").is_some_and(|text| !text.contains('…')));
    let label = user.reads("Centre of mass height: ").unwrap();
    user.presses_button(user.finds(&label).rect().center(), PointerButton::Secondary);
    user.waits_until(|user| user.sees("Gravity: −"));
    assert!(user.sees("Front › Spring › Rate: +"));
}

#[test]
fn a_point_of_a_sweep_is_applied_by_a_click() {
    let mut user = User::starts();
    user.picks("Sweep and tune", "Sweep");
    user.picks("Result", "Drop low point");
    user.varies("front damping", "Suspensions › Front › Spring › Damping");
    user.types("Least suspensions[0].spring.damping", "1000");
    user.types("Most suspensions[0].spring.damping", "2400");
    user.clicks("Run");
    user.waits_until(|user| user.sees("Apply 2300"));
    user.clicks(&user.reads("Apply 2300").unwrap());
    assert_eq!(user.value("suspensions[0].spring.damping"), 2300.0);
}

#[test]
fn a_target_is_met_and_accepted_as_one_step() {
    let mut user = User::starts();
    let original = user.text();
    user.picks("Sweep and tune", "Meet targets");
    user.picks("Add a target", "Step steer roll");
    user.types("Target for Step steer roll", "2.3");
    user.varies("front rate", "Suspensions › Front › Spring › Rate");
    user.varies("rear rate", "Suspensions › Rear › Spring › Rate");
    user.clicks("Run");
    user.waits_until(|user| user.sees("Step steer roll met"));
    user.clicks("Apply");
    assert!(user.value("suspensions[1].spring.rate").as_f64() > Some(20e3));
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.text(), original);
}

#[test]
fn an_export_shows_both_results_and_what_was_lost() {
    let mut user = User::starts();
    user.presses(Modifiers::COMMAND, Key::E);
    user.clicks("C++");
    user.clicks("Export…");
    user.types_path(&user.file("car.h"));
    user.waits_until(|user| user.sees("In Jolt"));
    assert!(user.sees("Combined slip") && user.file("car.h").is_file());
    assert_eq!(crate::open(user.file("car.json")).unwrap().blueprint().vehicle().step_rate, 60.0);
}

#[test]
fn an_export_is_fitted_to_the_step_rate_that_is_typed() {
    let mut user = User::starts();
    user.presses(Modifiers::COMMAND, Key::E);
    user.clicks("C++");
    user.types("Step rate", "120");
    user.types_path(&user.file("car.h"));
    user.waits_until(|user| user.sees("In Jolt"));
    assert_eq!(crate::open(user.file("car.json")).unwrap().blueprint().vehicle().step_rate, 120.0);
}

#[test]
fn enter_takes_the_first_property_that_a_search_finds() {
    let mut user = User::starts();
    user.picks("Sweep and tune", "Sweep");
    user.types("Add a property", "rear spring damping");
    assert!(user.sees("Least suspensions[1].spring.damping"));
}
