//! The main job, from first start to comparing.

use super::*;

#[test]
fn newcomer_drives_softens_saves_reopens_and_compares() {
    let mut user = User::starts();
    assert!(user.sees("W S: Throttle, brake") && user.sees("Dashboard: 0 km/h"));
    user.harness.key_down(Key::W);
    user.waits(3.0);
    user.harness.key_up(Key::W);
    assert!(user.plotted("Speed")[0] > 25.0);

    user.picks("Driver", "Autopilot: circle");
    user.waits(12.0);
    let (roll, speed, outer_travel) =
        (user.chassis().roll(), user.chassis().speed(), user.plotted("Suspension travel")[1]);
    let slider = user.finds("suspensions[0].spring.rate slider").rect();
    user.drags(slider.center(), vec2(-0.13 * slider.width(), 0.0));
    let softer = user.value("suspensions[0].spring.rate").as_f64().unwrap();
    assert!(
        softer < 20e3 && (user.chassis().speed() - speed).abs() < 0.5,
        "{softer} N/m, and it is still in mid-corner"
    );
    user.waits(4.0);
    assert!(user.chassis().roll() > 1.05 * roll, "{softer} N/m took the roll from {roll} to {}", user.chassis().roll());
    assert!(user.plotted("Suspension travel")[1] > outer_travel + 20.0);
    assert!(user.sees(&format!("= {:.1} kN/m", softer / 1e3)));

    let file = user.file("soft.ron");
    user.presses(Modifiers::COMMAND, Key::S);
    user.types_path(&file);
    let expected = include_str!("../../../presets/sedan.ron").replace("24453.0", &format!("{softer:?}"));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), expected);

    user.picks("File", "Close");
    assert_eq!(user.value("suspensions[0].spring.rate"), 24453.0);
    user.picks("File", "Open recent");
    user.clicks(file.to_str().unwrap());
    assert_eq!(user.value("suspensions[0].spring.rate"), softer);

    user.clicks("Compare with the sports preset");
    user.picks("Go to", "Straight");
    user.harness.key_down(Key::W);
    user.waits(3.0);
    let [sedan, sports] = user.plotted("Speed")[..] else { panic!("both are plotted") };
    assert!(sedan > 25.0 && sports > 1.5 * sedan && user.sees("Sports in the plots"));
}
