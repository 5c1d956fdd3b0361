//! Godot's scenes: reading, editing and exporting, and what real Godot does with the cars in `../shared`.

use glam::{DVec3, Mat3, Quat, Vec3, vec3};
use serde_json::Value;
use skidpad::{
    Document,
    sim::{Controls, Lever, World},
};

use crate::support::{Workspace, assert_near, bench, number};

const SHARED: &str = "../shared/formats/godot";
const CARS: [&str; 5] = ["rwd-coupe", "fwd-hatch", "awd-rally", "six-wheel-truck", "tall-van"];

fn project() -> Workspace {
    Workspace::copy_of("tests/fixtures/godot")
}

#[test]
fn ride_height_and_top_speed_are_those_of_the_formulas() {
    let results = bench("tests/fixtures/godot/cars/runabout.tscn", "settle,top_speed", &["driver.engine_force=1000"]);
    // Four springs of k·λ for each kilogram carry gravity and what damping takes from them.
    let sag = 9.8 / (1.0 - 0.1 / 120.0) / (4.0 * 30.0 * (0.6 / 0.9));
    assert_near!(number(&results["com_height_m"]), 0.6 - sag, within = 2e-4);
    assert_near!(number(&results["top_speed_kmh"]), 3.6 * 2000.0 / 800.0 / 0.1, within = 0.9);
}

#[test]
fn an_edit_is_written_as_godot_would_and_a_default_leaves_no_line() {
    let work = project();
    let original = work.read("cars/runabout.tscn");
    work.succeeds(
        "set cars/runabout.tscn center_of_mass[1]=-0.2 wheels[0].suspension_travel=0.3 wheels[0].position[0]=0.8",
    );
    let expected = original
        .replace("driver.\n", "driver.\ncenter_of_mass_mode = 1\ncenter_of_mass = Vector3(0, -0.2, 0)\n")
        .replace(
            " 0.75, 0, 1.2)\nuse_as_steering = true\n",
            " 0.8, 0, 1.2)\nuse_as_steering = true\nsuspension_travel = 0.3\n",
        );
    assert_eq!(work.read("cars/runabout.tscn"), expected);
    work.succeeds(
        "set cars/runabout.tscn center_of_mass_mode=0 wheels[0].suspension_travel=0.2 wheels[0].position[0]=0.75",
    );
    assert_eq!(work.read("cars/runabout.tscn"), original);

    work.write("cars/runabout.tscn", original.replace('\n', "\r\n"));
    work.succeeds(
        "set cars/runabout.tscn center_of_mass[1]=-0.2 wheels[0].suspension_travel=0.3 wheels[0].position[0]=0.8",
    );
    assert_eq!(work.read("cars/runabout.tscn"), expected.replace('\n', "\r\n"));
}

#[test]
fn an_inherited_value_is_overridden_here_unless_the_base_is_to_change() {
    let work = project();
    let (before, original) = (work.files(), work.read("cars/heavy.tscn"));
    work.succeeds("set cars/heavy.tscn wheels[2].wheel_radius=0.35");
    assert_eq!(
        work.read("cars/heavy.tscn"),
        format!("{original}\n[node name=\"RearLeft\" parent=\".\"]\nwheel_radius = 0.35\n")
    );
    work.succeeds("set cars/heavy.tscn wheels[2].wheel_radius=0.3");
    assert_eq!(work.read("cars/heavy.tscn"), original);
    work.succeeds("set cars/heavy.tscn shapes[0].size[2]=4");
    assert_eq!(work.changed_since(&before), ["cars/heavy.tscn", "cars/heavy.tscn.skidpad"]);
    assert_eq!(
        [work.value("cars/heavy.tscn", "shapes[0].size[2]"), work.value("cars/heavy.tscn", "shapes[0].size[0]")],
        [4.0, 1.5]
    );
    work.succeeds("set cars/heavy.tscn estimates.change_bases=true wheels[2].wheel_radius=0.35");
    assert!(work.read("cars/wheel.tscn").contains("wheel_radius = 0.35\n"));
}

#[test]
fn one_of_several_vehicles_is_chosen_and_an_override_in_it_unlocks_its_instance() {
    let work = project();
    assert_eq!(work.value("yard.tscn", "mass"), 800.0);
    work.succeeds("set yard.tscn estimates.modification=Second wheels[0].use_as_steering=false");
    assert_eq!(work.value("yard.tscn", "mass"), 500.0);
    let ending =
        "\n[node name=\"FrontLeft\" parent=\"Second\"]\nuse_as_steering = false\n\n[editable path=\"Second\"]\n";
    assert!(work.read("yard.tscn").ends_with(ending), "{}", work.read("yard.tscn"));
}

#[test]
fn the_driver_goes_in_the_sidecar_the_project_in_its_file_and_a_copy_has_no_identity() {
    let work = project();
    let before = work.files();
    work.succeeds("set cars/runabout.tscn driver.brake=12 project.default_gravity=5");
    assert_eq!(work.changed_since(&before), ["cars/runabout.tscn.skidpad", "project.godot"]);
    assert!(work.read("project.godot").ends_with("=120\n3d/default_gravity=5.0\n"));
    work.succeeds("set cars/runabout.tscn -o cars/copy.tscn");
    assert!(work.read("cars/copy.tscn").starts_with("[gd_scene format=3]\n"));
    assert_eq!(work.value("cars/copy.tscn", "driver.brake"), 12.0);
    work.succeeds("convert cars/copy.tscn drive.gd");
    assert!(work.read("drive.gd").contains("const BRAKE: float = 1440.0\n"));
}

#[test]
fn what_cannot_be_read_is_refused_with_its_line_and_what_to_do() {
    let work = project();
    let original = work.read("cars/runabout.tscn");
    let inherits = |path| {
        work.read("cars/heavy.tscn").replace("uid://runabout1", "uid://other").replace("moved/runabout.tscn", path)
    };
    for (text, expected) in [
        (original.replace("800.0", ".5"), ":9: error: `mass` must be a number"),
        (original.replace("mass =", "# Kerb\nmass ="), ":9: error: `#` starts no comment"),
        (original.replace("800.0", "0.0"), ":9: error"),
        (original.replace("VehicleBody3D", "Node3D"), "no VehicleBody3D"),
        (original.replace("RearRight", "RearLeft"), "are called `RearLeft`"),
        (inherits("car.glb"), "Clear Inheritance"),
        (inherits("gone.tscn"), "res://gone.tscn, which was not found"),
        (inherits("bad.tscn"), "within itself"),
    ] {
        work.write("bad.tscn", text);
        let refusal = work.is_refused("check bad.tscn");
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn an_export_opens_again_and_keeps_its_fitted_results() {
    let work = project();
    work.succeeds("convert hatchback car.tscn --rate 120");
    let only = "launch,brake,step_steer";
    let (source, scene) = (bench("hatchback", only, &[]), bench(work.path("car.tscn").to_str().unwrap(), only, &[]));
    for metric in ["time_to_100_kmh_s", "brake_80_kmh_m", "yaw_rate_deg_s", "roll_deg"] {
        assert_near!(number(&scene[metric]) / number(&source[metric]), 1.0, within = 0.03);
    }
    work.write("car.gd", work.read("car.gd").replace("reads_keys: bool = true", "reads_keys: bool = false"));
    assert!(work.is_refused("convert hatchback car.tscn").contains("has been edited"));
}

fn shared_json(file: &str) -> Value {
    serde_json::from_str(&std::fs::read_to_string(format!("{SHARED}/{file}")).unwrap()).unwrap()
}

/// `back_end` is `godot` or `jolt`, and the project's other settings are the defaults.
fn opened(work: &Workspace, file: &str, back_end: &str, inputs: &Value, vehicle: &str) -> Document {
    let engine = if back_end == "jolt" { "Jolt Physics" } else { "DEFAULT" };
    let home = file.split('/').take(if file.starts_with("files/") { 2 } else { 0 }).collect::<Vec<_>>().join("/");
    work.write(&format!("./{home}/project.godot"), format!("[physics]\n3d/physics_engine=\"{engine}\"\n"));
    let mut document = skidpad::open(work.path(file)).unwrap();
    _ = document.assign(&[format!("estimates.modification={vehicle}")]);
    let driver = ["engine_force", "brake", "facing"].into_iter().filter(|key| inputs[key].is_number());
    document.assign(&driver.map(|key| format!("driver.{key}={}", inputs[key])).collect::<Vec<_>>()).unwrap();
    document
}

fn settled(document: &Document) -> World {
    let mut world = World::flat(document.blueprint().clone());
    (0..300).for_each(|_| world.step(Controls::default()));
    world
}

#[test]
#[ignore = "needs ../shared"]
fn five_cars_follow_real_godots_trajectories_on_both_back_ends() {
    let (work, inputs) = (Workspace::copy_of(SHARED), shared_json("inputs.json"));
    for (car, back_end) in CARS.into_iter().flat_map(|car| [(car, "godot"), (car, "jolt")]) {
        let mut world = settled(&opened(&work, &format!("cars/{car}.tscn"), back_end, &inputs[car], ""));
        let table = work.read(&format!("trajectories/{car}.{back_end}.csv"));
        let rows: Vec<Vec<f64>> =
            table.lines().skip(1).map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect()).collect();
        assert_near!(world.origin().y, rows[0][5], within = 2e-4);
        let start = &rows[0];
        world.place(
            DVec3::from_slice(&start[4..]),
            Quat::from_array([7, 8, 9, 10].map(|at| start[at] as f32)).normalize(),
            Vec3::ZERO,
        );
        let mut worst = [0.0f64; 2];
        for row in &rows[1..] {
            let mut controls = Controls::default();
            controls.throttle = (row[1] / number(&inputs[car]["engine_force"])).abs() as f32;
            controls.lever = if row[1] < 0.0 { Lever::Reverse } else { Lever::Drive };
            controls.brake = (row[2] / number(&inputs[car]["brake"])) as f32;
            controls.steer_angle = Some(-row[3] as f32);
            world.step(controls);
            let late = usize::from(row[0] > 540.0);
            worst[late] = worst[late].max(world.origin().distance(DVec3::from_slice(&row[4..])));
        }
        println!("{car} on {back_end}: {:.1} mm, then {:.1} mm", 1e3 * worst[0], 1e3 * worst[1]);
        assert!(worst[0] < 0.01 && worst[1] < 0.1, "{car} on {back_end}: {worst:?} m");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_bench_gives_real_godots_results() {
    let (work, inputs) = (Workspace::copy_of(SHARED), shared_json("inputs.json"));
    for (car, back_end) in CARS.into_iter().flat_map(|car| [(car, "godot"), (car, "jolt")]) {
        let file = format!("cars/{car}.tscn");
        opened(&work, &file, back_end, &inputs[car], "").save_as(&work.path(&file)).unwrap();
        for rate in ["60", "240"] {
            let real = &shared_json(&format!("results/{car}.json"))[back_end]["metrics"][rate];
            let ran =
                work.succeeds(&format!("test {file} --only settle,drop,brake,step_steer --rate {rate} --json")).json();
            for (metric, real, absolute, relative) in [
                ("com_height_m", &real["settle"]["comHeight"], 2e-4, 0.0),
                ("drop_low_point_m", &real["drop"]["minHeave"], 5e-4, 0.0),
                ("brake_80_kmh_m", &real["brake80"]["distance"], 0.0, 1e-3),
                ("yaw_rate_deg_s", &real["stepSteer"]["yawRate"], 0.0, 1e-3),
                ("roll_deg", &real["stepSteer"]["roll"], 5e-3, 2e-3),
            ] {
                let (ours, real) = (number(&ran["metrics"][metric]), number(real));
                assert!(
                    (ours - real).abs() <= f64::max(absolute, relative * real.abs()),
                    "{car} on {back_end} at {rate} Hz: {metric} is {ours}, not {real}"
                );
            }
        }
    }
}

#[track_caller]
fn assert_mass(document: &Document, real: &Value, turn: Mat3, what: &str) {
    let mass = document.blueprint().mass();
    let centre: Vec3 = serde_json::from_value(real["centerOfMass"].clone()).unwrap();
    let inertia = Mat3::from_cols_array_2d(&serde_json::from_value(real["inertia"].clone()).unwrap());
    let scale = inertia.x_axis.x.max(inertia.y_axis.y);
    assert!(mass.centre.distance(turn * centre) < 1e-3, "{what}: {} against {centre}", mass.centre);
    assert!(
        mass.inertia.abs_diff_eq(turn * inertia * turn.transpose(), 5e-3 * scale),
        "{what}: {} against {inertia}",
        mass.inertia
    );
}

#[test]
#[ignore = "needs ../shared"]
fn shapes_give_the_centre_and_the_inertia_that_each_back_end_finds() {
    let work = Workspace::copy_of(SHARED);
    let cases = shared_json("mass/expected.json");
    let wheel = |name: &String| format!("\n[node name=\"Wheel\" type=\"VehicleWheel3D\" parent=\"{name}\"]\n");
    work.write(
        "cases.tscn",
        cases
            .as_object()
            .unwrap()
            .keys()
            .map(wheel)
            .fold(work.read("mass/cases.tscn"), |text, more| text + more.as_str()),
    );
    for ((name, real), back_end) in cases.as_object().unwrap().iter().flat_map(|case| [(case, "godot"), (case, "jolt")])
    {
        let document = opened(&work, "cases.tscn", back_end, &Value::Null, name);
        assert_mass(&document, &real[back_end], Mat3::IDENTITY, &format!("{name} on {back_end}"));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_scenes_open_with_their_own_masses_and_truck_town_tows_its_trailer() {
    let work = Workspace::copy_of(SHARED);
    for (name, real) in shared_json("files/expected.json").as_object().unwrap() {
        let (file, vehicle) = name.split_once(':').unwrap();
        let document = opened(&work, &format!("files/{file}"), "jolt", &Value::Null, vehicle);
        let facing = number(&real["inputs"]["facing"]) as f32;
        assert_eq!(document.blueprint().wheel_count(), real["resolved"]["wheels"].as_array().unwrap().len());
        assert_mass(&document, &real["jolt"], Mat3::from_diagonal(vec3(facing, 1.0, facing)), name);
    }
    for file in
        ["truck-town/vehicles/trailer_truck", "truck-town-3/car_base", "jeep-3/SCENES/jeep_1", "car-demo/cars/Doge"]
    {
        let mut world = settled(&skidpad::open(format!("{SHARED}/files/{file}.tscn")).unwrap());
        let mut controls = Controls::default();
        controls.throttle = 1.0;
        while world.time() < 10.0 {
            world.step(controls);
        }
        assert_eq!(world.trailers().len(), usize::from(file.ends_with("trailer_truck")));
        assert!(world.vehicle().chassis().velocity.z > 5.0, "{file}");
    }
}

#[test]
fn a_body_that_lies_on_its_shapes_is_warned_of_and_a_scripts_variable_is_the_first_guess() {
    let work = project();
    let scene = work.read("cars/runabout.tscn").replace("1.5, 0.5, 3.6", "1.5, 1.5, 3.6");
    work.write("low.tscn", scene.replace("metadata/", "ENGINE_POWER = 321\nmetadata/"));
    assert!(work.succeeds("check low.tscn").out.contains("it lies on its shapes"));
    assert_eq!(work.value("low.tscn", "driver.engine_force"), 321.0);
    assert_eq!(work.succeeds("get low.tscn shapes[0].size[1] --json").json()[0]["origin"], "file");
}
