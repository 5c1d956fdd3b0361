//! The live link, to a stand-in for a game and to real Godot.

use std::{
    net::UdpSocket,
    path::Path,
    process::{Child, Command, Stdio},
    time::Duration,
};

use serde_json::{Value, json};

use super::User;
use crate::document::link::Door;

impl User {
    /// With the fixture's car open in a copy of its project, and the add-on installed.
    fn links() -> (Self, Door) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("cars")).unwrap();
        for name in ["project.godot", "game.tscn", "game.gd", "cars/runabout.tscn", "cars/wheel.tscn"] {
            std::fs::copy(Path::new("tests/fixtures/godot").join(name), folder.path().join(name)).unwrap();
        }
        let scene = folder.path().join("cars/runabout.tscn");
        let mut user = Self::opens(folder, vec![scene]);
        user.picks("File", "Live link to the game");
        user.clicks("Install");
        assert!(user.sees("Waiting for the game"));
        let door = user.state().garage.driven().document.link().unwrap().door.unwrap();
        (user, door)
    }

    fn sets(&mut self, assignment: &str) {
        self.harness.state_mut().state.garage.driven_mut().document.assign(&[assignment]).unwrap();
    }
}

#[test]
fn a_game_gets_each_edit_and_its_rubbish_and_its_silence_cost_nothing() {
    let (mut user, door) = User::links();
    let project = std::fs::read_to_string(user.file("project.godot")).unwrap();
    assert!(project.ends_with("\n\n[autoload]\n\nSkidpadLink=\"*res://addons/skidpad/link.gd\"\n"));
    let game = UdpSocket::bind(("127.0.0.1", door.port)).unwrap();
    game.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    user.sets("wheels[1].suspension_stiffness=44");
    user.waits(0.7);
    let mut buffer = [0; 8192];
    let (length, editor) = game.recv_from(&mut buffer).unwrap();
    let tune: Value = serde_json::from_slice(&buffer[..length]).unwrap();
    assert_eq!([&tune["token"], &tune["scene"], &tune["node"]], [&door.token, "res://cars/runabout.tscn", "."]);
    assert_eq!([&tune["body"], &tune["wheels"]], [&json!({}), &json!([{}, {"suspension_stiffness": 44.0}, {}, {}])]);

    let wheel = json!({"engine_force": 900.0, "brake": 0.0, "steering": -0.2});
    let mut frame = json!({
        "tick": 1, "dt": 1.0 / 120.0, "serial": tune["serial"], "origin": [300.0, 0.5, 0.0], "rotation": [0.0, 0.0, 0.0, 1.0],
        "velocity": [0.0, 0.0, 20.0], "angular_velocity": [0.0, 0.0, 0.0], "wheels": [wheel, wheel, wheel, wheel],
        "values": {"body": {"mass": 1200.0, "gravity_scale": 1.0}},
    });
    let send = |message: String| _ = game.send_to(message.as_bytes(), editor).unwrap();
    send(json!({"token": door.token, "frame": frame}).to_string());
    frame["origin"] = json!([1e30, 0.0, 0.0]);
    send(json!({"token": door.token, "frame": frame}).to_string());
    send(json!({"token": "guess"}).to_string());
    send("{".to_owned());
    user.waits_until(|user| user.sees("made no sense: 3"));
    assert!(user.sees("the game has your edits") && (user.chassis().origin.x - 300.0).abs() < 0.1);
    assert!(user.reads("other values").unwrap().ends_with(": mass 1200"));
    user.clicks("Learn the driver");
    assert_eq!([user.value("driver.engine_force"), user.value("driver.max_steer")], [900.0, 0.2]);
    user.waits(2.0);
    assert!(user.sees("The game has stopped"));
    user.clicks("Unlink");
    assert!(user.state().linked.is_none());
}

struct Game(Child);

impl Drop for Game {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
#[ignore = "needs GODOT, as scripts/check-godot does"]
fn real_godot_takes_a_tune_and_is_foreseen() {
    let (mut user, _) = User::links();
    let mut command = Command::new(std::env::var_os("GODOT").expect("set GODOT to the program of Godot 4"));
    command.args(["--headless", "--path"]).arg(user.file("")).arg("game.tscn").stdout(Stdio::null());
    // Four springs of k·λ for each kilogram carry it, from a height of the strut and the wheel.
    let rests_at =
        |user: &User, height: f32| user.sees("has your edits") && (user.chassis().origin.y - height).abs() < 0.004;
    let sag = |stiffness: f32| 9.8 / (4.0 * stiffness * 0.6 / 0.9);
    let game = Game(command.spawn().unwrap());
    user.waits_until(|user| rests_at(user, 0.6 - sag(30.0)));
    for wheel in 0..4 {
        user.sets(&format!("wheels[{wheel}].suspension_stiffness=60"));
        user.sets(&format!("wheels[{wheel}].position[1]=-0.1"));
    }
    user.sets("center_of_mass[1]=-0.2");
    user.waits_until(|user| rests_at(user, 0.7 - sag(60.0)));

    drop(game);
    user.waits_until(|user| user.sees("Waiting for the game"));
    let _game = Game(command.spawn().unwrap());
    user.waits_until(|user| rests_at(user, 0.7 - sag(60.0)) && user.sees("force 2100 N, brake 9.00"));
    user.clicks("Learn the driver");
    assert_eq!([user.value("driver.engine_force"), user.value("driver.brake")], [2100.0, 9.0]);
    user.waits_until(|user| user.sees("forecast was 0.00 m off") && !user.sees("off, in 0 m"));
    assert!(user.reads("other values").unwrap().ends_with(": wheel_friction_slip 1.20"));
}
