//! Shaping curves, and the room to do it in.

use super::*;

impl User {
    fn drags_handle(&mut self, name: &str, by: Vec2) {
        let from = self.finds(&format!("Handle: {name}")).rect().center();
        self.drags(from, by);
    }

    /// The number that follows this text in a label.
    fn number_after(&self, text: &str) -> f64 {
        let label = self.reads(text).unwrap().replace('−', "-");
        label.split_once(text).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    }
}

#[test]
fn the_rear_is_dragged_to_less_grip_compare_says_that_this_is_why_and_one_undo_takes_it_back() {
    let mut user = User::starts();
    let saved = user.text();
    user.presses(Modifiers::NONE, Key::G);
    user.clicks("Curves workspace");
    user.clicks("Rear");
    user.drags_handle("Rear Peak", vec2(0.0, 70.0));
    assert_eq!(user.value("tyres[0].grip.lateral.peak"), 1.0489);
    assert!(
        user.value("axles[1].tyre") == "road rear" && user.value("tyres[1].grip.lateral.peak").as_f64() < Some(0.95)
    );
    assert!(user.sees("The rear gives up first") && user.sees("Rear, as saved"));

    user.clicks("Compare workspace");
    assert!(user.reads("Spec front_peak_grip").unwrap().ends_with("1.04 , 1.04 "));
    user.clicks("Why");
    user.waits_until(|user| user.sees("Rear tyres: "));
    let lost = user.number_after("Rear tyres: ");
    let phases = ["Braking: ", "Cornering: ", "Accelerating: "].map(|phase| user.number_after(phase));
    assert!(
        lost > 1.0 && (phases.iter().sum::<f64>() - lost).abs() < 0.04 && phases[1] > phases[0],
        "{lost} {phases:?}"
    );
    assert!(!user.sees("Front tyres: ") && !user.sees("acting together"));
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.text(), saved);
}

#[test]
fn a_table_is_dragged_smoothed_and_fitted_to_a_paste() {
    let mut user = User::starts();
    user.presses(Modifiers::NONE, Key::F3);
    user.clicks("Drivetrain");
    user.drags_handle("Point 2", vec2(0.0, 40.0));
    assert!(user.value("drivetrain.engine.torque_curve[1][1]").as_f64() < Some(0.75));
    user.drags_handle("Whole curve", vec2(0.0, -25.0));
    assert!(user.value("drivetrain.engine.max_torque").as_f64() > Some(180.0));
    user.clicks("Smooth");
    assert!(user.sees("Handle: Point 5") && !user.sees("Handle: Point 6"));
    assert_eq!(user.value("drivetrain.engine.torque_curve").as_array().unwrap().len(), 17);

    user.harness.hover_at(Pos2::new(300.0, 400.0));
    user.harness.event(egui::Event::Paste("1000\t100\n4000\t250\n6500\t200\n".to_owned()));
    user.waits(0.2);
    assert!(user.value("drivetrain.engine.max_torque") == 250.0 && user.sees("Peak 250 N·m at 4000 rpm"));
}

#[test]
fn a_panel_fills_the_window_by_a_key_and_by_a_double_click() {
    let mut user = User::starts();
    user.harness.hover_at(user.finds("Telemetry").rect().center() + vec2(0.0, 90.0));
    user.presses(Modifiers::NONE, Key::F6);
    assert!(user.sees("Speed plot") && !user.sees("Dashboard"));
    user.presses(Modifiers::NONE, Key::F6);
    let tab = user.finds("Viewport").rect().center();
    (0..2).for_each(|_| user.presses_button(tab, egui::PointerButton::Primary));
    user.waits(0.1);
    assert!(!user.sees("Speed plot") && user.sees("Dashboard"));
}

#[test]
fn a_tyre_file_goes_on_the_rear_alone_and_opens_by_itself() {
    let mut user = User::starts();
    user.clicks("Curves workspace");
    user.clicks("Rear");
    user.picks("Start from", "A tyre file, as measured…");
    user.types_path(Path::new("tests/fixtures/road.tir"));
    assert_eq!([user.value("tyres[0].grip.kind"), user.value("tyres[1].grip.kind")], ["MagicFormula", "Measured"]);
    user.drags_handle("Rear Peak", vec2(0.0, 40.0));
    assert!(user.value("tyres[1].grip.law.scaling.LMUY").as_f64() < Some(0.95));
    assert_eq!(user.value("tyres[1].grip.law.lateral.PDY1"), 1.0);

    let mut user = User::opens(tempfile::tempdir().unwrap(), vec!["tests/fixtures/road.tir".into()]);
    user.clicks("Curves workspace");
    assert!(user.sees("Tyre, at 3000 N on asphalt"));
}

#[test]
fn the_axle_s_view_has_its_roll_centre_and_the_bench_leads_to_the_shaker_s_plot() {
    let mut user = User::starts();
    user.clicks("Curves workspace");
    user.clicks("Linkage");
    assert!(user.sees("Front roll centre, 60 mm") && user.sees("Rear: the tyre's path"));
    user.clicks("Drive workspace");
    user.clicks("Test bench");
    user.harness.state_mut().state.commands.push(crate::editor::Command::Fill(Some(crate::editor::pane::Pane::Bench)));
    user.waits(0.2);
    user.clicks("Plot against frequency: Body resonance");
    user.waits_until(|user| user.sees("Shaker: body") && !user.sees("Shaking…"));
}
