//! The live test bench, and vehicles side by side.

use super::*;

#[test]
fn bench_follows_an_edit_and_plays_a_run() {
    let mut user = User::starts();
    user.clicks("Test bench");
    user.waits_until(|user| user.reads("Centre of mass height").is_some_and(|label| label.ends_with(": 0.575")));
    for axle in 0..2 {
        user.types(&format!("suspensions[{axle}].preload"), "0.05");
    }
    // Preload raises the body by as much as itself.
    user.waits_until(|user| {
        user.sees("Centre of mass height +0.050: 0.625")
            && user.reads("Braking").is_some_and(|label| !label.contains("updating"))
    });

    let parked = user.chassis().origin;
    user.clicks(&user.reads("Braking").unwrap());
    user.waits_until(|user| user.sees("Playing brake"));
    assert!(user.plotted("Speed")[0] > 60.0 && user.sees("Pitch plot"));
    user.waits(1.0);
    assert!((5.0..65.0).contains(&user.plotted("Speed")[0]));
    user.presses(Modifiers::NONE, Key::Escape);
    assert!(user.chassis().origin.distance(parked) < 0.1 && !user.sees("Playing"));
    user.waits(0.1);
    assert!(user.sees("Centre of mass height +0.050") && !user.sees("Speed plot"));
}

#[test]
fn pinned_tune_is_compared_copied_from_and_swapped_in() {
    let mut user = User::starts();
    user.picks("Compare", "Pin this tune");
    user.clicks("Results");
    user.types("suspensions[0].travel", "0.3");
    user.types("suspensions[0].preload", "0.05");
    user.types("suspensions[1].travel", "0.3");
    user.waits_until(|user| user.sees("Centre of mass height of Sedan · pin 1: 0.575"));

    user.harness.key_down(Key::W);
    user.waits(2.0);
    let speed = user.chassis().speed();
    user.presses(Modifiers::NONE, Key::X);
    assert!(user.value("suspensions[0].travel") == 0.32 && user.chassis().speed() > speed);
    assert_eq!(user.state().sandbox.session.lead().shown().vehicle().blueprint().wheels[0].rates.travel, 0.32);
    user.presses(Modifiers::NONE, Key::X);

    user.clicks("Compare workspace");
    user.clicks("Specs");
    user.clicks("Copy suspensions[1].travel from Sedan · pin 1");
    assert!(user.value("suspensions[1].travel") == 0.32 && user.value("suspensions[0].travel") == 0.3);
    user.clicks("Copy suspensions[0] from Sedan · pin 1");
    assert!(user.sees("They are the same in every property"));
}

#[test]
fn four_vehicles_of_any_format_run_in_split_views_and_a_fifth_is_refused() {
    let mut user = User::starts();
    for preset in ["jolt", "kart", "van", "rally"] {
        user.clicks(&format!("Compare with the {preset} preset"));
    }
    assert!(user.sees("Up to 4 vehicles"));
    user.picks("Compare", "Split view");
    assert_eq!(user.harness.query_all_by_label_contains("Dashboard").count(), 4);
    user.picks("Driver", "Autopilot: circuit");
    user.clicks("Time gap");
    user.waits(8.0);
    assert_eq!(user.reads("Time behind the driven vehicle curve").unwrap().matches(',').count(), 2);
    user.clicks("Specs");
    assert!(user.sees("different formats"));
}

#[test]
fn a_message_names_the_key_that_is_now_bound() {
    let mut user = User::starts();
    user.picks("Help", "Keys, gamepad and wheel…");
    user.clicks("Key for Throttle");
    user.presses(Modifiers::NONE, Key::G);
    user.presses(Modifiers::NONE, Key::Escape);
    user.presses(Modifiers::NONE, Key::X);
    assert!(user.sees("pin this tune with W") && user.sees("Pin this tune as a ghost (W)"));
}
