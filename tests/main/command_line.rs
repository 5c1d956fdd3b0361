//! The subcommands: what they print, where, and how they exit.

use std::fs;

use serde_json::json;

use crate::support::{G, REFERENCE, assert_near, bench, number, skidpad, skidpad_in};

#[test]
fn check_summarises_and_lists_problems_as_json() {
    let summary =
        json!({"name": "Sedan", "format": "native", "mass_kg": 1093.3, "wheels": 4, "seats": 2, "problems": []});
    assert_eq!(skidpad(&["check", "sedan", "--json"]).json(), summary);
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bad.ron"), "(\n  gravty: 3,\n)").unwrap();
    let ran = skidpad_in(folder.path(), &["check", "bad.ron", "--json"]);
    let problem = json!({"severity": "error", "message": "unknown field `gravty`. Did you mean `gravity`?", "path": "gravty", "line": 2, "file": null, "fix": []});
    assert_eq!((ran.status, &ran.json()["problems"]), (1, &json!([problem])));
}

#[test]
fn get_lists_the_leaves_under_a_prefix() {
    let rows = json!([
        {"path": "suspensions[0].spring.kind", "value": "Rate", "unit": "", "origin": "file"},
        {"path": "suspensions[0].spring.rate", "value": 24453.0, "unit": "N/m", "origin": "file"},
        {"path": "suspensions[0].spring.damping", "value": 1786.0, "unit": "N·s/m", "origin": "file"},
    ]);
    assert_eq!(skidpad(&["get", "sedan", "suspensions[0].spring", "--json"]).json(), rows);
    assert!(skidpad(&["get", "sedan", "gravity"]).out.contains("9.81 m/s²  (default)"));
}

#[test]
fn set_saves_in_place_or_elsewhere_and_can_mend_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let (run, read) = (
        |arguments: &[&str]| skidpad_in(folder.path(), arguments),
        || fs::read_to_string(folder.path().join("mine.ron")).unwrap(),
    );
    assert_eq!(run(&["set", "sedan", "-o", "mine.ron"]).status, 0);
    let original = read();
    assert_eq!(original, include_str!("../../presets/sedan.ron"));
    assert_eq!(run(&["set", "mine.ron", "tyres[0].radius=0.36"]).status, 0);
    assert_eq!(read(), original.replace("radius: 0.344", "radius: 0.36"));
    assert_eq!(run(&["set", "mine.ron", "tyres[0].radius=-1"]).status, 1);
    assert_eq!(read(), original.replace("radius: 0.344", "radius: 0.36"));
    fs::write(folder.path().join("mine.ron"), original.replace("radius: 0.344", "radius: -1.0")).unwrap();
    assert_eq!(run(&["set", "mine.ron", "tyres[0].radius=0.344"]).status, 0);
    assert_eq!(read(), original);
}

#[test]
fn faults_exit_1_and_wrong_usage_exits_2() {
    let cases: [(&[&str], i32, &str); 12] = [
        (&["check", "sedn"], 1, "Did you mean `sedan`?"),
        (&["check", "missing.ron"], 1, "missing.ron: error: cannot read it"),
        (&["get", "sedan", "tyres[0].radious"], 1, "Did you mean `radius`?"),
        (&["get", "sedan", "body.mass"], 1, "Did you mean `body.parts[0].mass`?"),
        (&["get", "sedan", "tyres[3]"], 1, "`tyres` has 1 items"),
        (&["test", "sedan", "--set", "gravity=heavy"], 1, "gravity: expected a finite number"),
        (&["set", "sedan", "-o", "target/wrong.json"], 1, "ends in .ron"),
        (&["set", "sedan", "gravity=5"], 2, "-o OUT"),
        (&["set", "sedan", "gravity"], 2, "PATH=VALUE"),
        (&["test", "sedan", "--only", "skidpadd"], 2, "Did you mean `skidpad`?"),
        (&["compare", "sedan"], 2, "FILE"),
        (&["chekc", "sedan"], 2, "Did you mean `check`?"),
    ];
    for (arguments, status, message) in cases {
        let ran = skidpad(arguments);
        assert!(
            ran.status == status && ran.err.contains(message) && ran.out.is_empty(),
            "{arguments:?} gave {}: {}",
            ran.status,
            ran.err
        );
    }
}

#[test]
fn completions_offer_the_subcommands_and_their_options_in_each_shell() {
    for (shell, registration) in [
        ("bash", "complete -F _skidpad"),
        ("zsh", "#compdef skidpad"),
        ("fish", "complete -c skidpad"),
        ("powershell", "Register-ArgumentCompleter"),
        ("elvish", "arg-completer[skidpad]"),
    ] {
        let ran = skidpad(&["completions", shell]);
        assert_eq!((ran.status, ran.err.as_str()), (0, ""), "{shell}");
        for word in [registration, "check", "convert", "sweep", "compare", "inline", "html"] {
            assert!(ran.out.contains(word), "the script for {shell} lacks `{word}`");
        }
    }
    let ran = skidpad(&["completions", "dos"]);
    assert!(ran.status == 2 && ran.err.contains("bash") && ran.out.is_empty(), "{}", ran.err);
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_it_says_so_and_points_to_the_subcommands() {
    let ran = skidpad(&[]);
    assert!(
        ran.status == 1 && ran.err.contains("cannot open its window") && ran.err.contains("check, get, set"),
        "{}",
        ran.err
    );
}

const REFERENCE_FILE: &str = "tests/fixtures/reference.ron";

#[test]
fn bench_measures_what_mechanics_predicts() {
    let measured =
        bench(REFERENCE_FILE, "settle,launch,brake,step_steer,skidpad,rollover", &["suspensions[0].contact=Ray"]);
    let metric = |id: &str| number(&measured[id]);
    assert_near!(metric("com_height_m"), 0.5, percent = 0.1);
    assert_near!(metric("time_to_100_kmh_s"), 100.0 / 3.6 / (4000.0 / 1244.4), percent = 1.0);
    assert_near!(metric("brake_80_kmh_m"), (80.0f32 / 3.6).powi(2) / (2.0 * G), percent = 1.0);
    // It steers neutrally, so it turns at the 4 m/s² that the steering asks for.
    assert_near!(metric("yaw_rate_deg_s"), (4.0f32 / (50.0 / 3.6)).to_degrees(), percent = 1.0);
    assert_near!(metric("understeer_deg_per_g"), 0.0, within = 0.1);
    assert_near!(metric("roll_deg_per_g"), (5886.0f32 / (67_500.0 - 5886.0)).to_degrees(), percent = 2.0);
    assert!((0.9..=1.0).contains(&metric("max_lateral_g")));
    assert!(measured["tip_speed_kmh"].is_null());

    let stiff = [
        "suspensions[0].spring.rate=3e6",
        "suspensions[0].spring.damping=1e5",
        "tyres[0].width=0",
        "body.centre_of_mass.position[1]=0.9029",
    ];
    let tall = bench(REFERENCE_FILE, "rollover", &stiff);
    // Its centre of mass is 1 m up: atan(0.75/1).
    assert_near!(number(&tall["tilt_deg"]), 36.87, percent = 2.0);
    assert!((15.0..40.0).contains(&number(&tall["tip_speed_kmh"])));
}

#[test]
fn bench_finds_top_speed_grade_and_understeer_where_the_sums_put_them() {
    let metric = |only, id: &str, edits: &[&str]| number(&bench(REFERENCE_FILE, only, edits)[id]);
    // Power against drag, P = ½·ρ·A·v³·(1 + slip), where 1,280 N of drag takes a slip of 0.1·1280/5886.
    assert_near!(
        metric("top_speed", "top_speed_kmh", &["drivetrain.engine.max_power_kw=60", "aero.drag_area=1"]),
        3.6 * (60e3f32 / 0.6125 / 1.0217).cbrt(),
        percent = 0.5
    );
    // What is left of the 4,000 N after the slope must cover 5 m in 15 s.
    assert_near!(
        metric("grade", "max_grade_deg", &[]),
        ((4000.0f32 - 1244.4 * 10.0 / 225.0) / (1200.0 * G)).asin().to_degrees(),
        percent = 1.0
    );
    // Front tyres that need 8° for 1 g, and rear tyres that need 5°.
    let softer_front = [
        r#"tyres=[(grip: Curves(lateral: [(0, 0), (5, 1)])), (name: "soft", grip: Curves(lateral: [(0, 0), (8, 1)]))]"#,
        "axles[0].tyre=soft",
    ];
    assert_near!(metric("skidpad", "understeer_deg_per_g", &softer_front), 3.0, percent = 5.0);
}

#[test]
fn bench_ranks_tunes_on_the_courses_as_their_physics_does() {
    let metric = |only, id: &str, edits: &[&str]| number(&bench("sedan", only, edits)[id]);
    let slippery = ["tyres[0].surfaces.asphalt=0.5"];
    // Cornering speed goes with the root of grip, and the straights soften that on a lap.
    assert!((0.62..0.82).contains(
        &(metric("lane_change", "lane_change_kmh", &slippery) / metric("lane_change", "lane_change_kmh", &[]))
    ));
    assert!((1.2..1.45).contains(&(metric("lap", "lap_s", &slippery) / metric("lap", "lap_s", &[]))));
    let hard = ["suspensions[0].spring.rate=100000", "suspensions[1].spring.rate=80000"];
    assert!(metric("ride", "ride_rms_m_s2", &hard) > 1.5 * metric("ride", "ride_rms_m_s2", &[]));
}

#[test]
fn unreachable_metric_is_null_with_its_reason() {
    let ran = skidpad(&["test", "sedan", "--set", "axles[1].drive=0", "--rate", "120", "--json"]);
    let results = ran.json();
    assert_eq!((ran.status, &results["vehicle"], &results["rate_hz"]), (0, &json!("Sedan"), &json!(120)));
    assert_eq!(
        (&results["metrics"]["lap_s"], &results["reasons"]["lap_s"]),
        (&json!(null), &json!("no wheel is driven"))
    );
    for (id, value) in results["metrics"].as_object().unwrap() {
        assert_eq!(value.is_null(), results["reasons"].get(id).is_some(), "{id}");
    }
    assert_eq!(results["metrics"].as_object().unwrap().len(), 45);
}

#[test]
fn text_from_a_file_stays_text_in_tables_and_pages() {
    let folder = tempfile::tempdir().unwrap();
    let hostile = REFERENCE.replace("\"Reference\"", "\"=1+1<script>\"").replace("\"front\"", "\"@front\"");
    fs::write(folder.path().join("car.ron"), hostile).unwrap();
    assert_eq!(skidpad_in(folder.path(), &["test", "car.ron", "--only", "drop", "--csv", "out"]).status, 0);
    let table = fs::read_to_string(folder.path().join("out/drop.csv")).unwrap();
    assert!(
        table.contains(",'@front left travel (mm),")
            && table.lines().skip(1).all(|row| row.starts_with("'=1+1<script>,"))
    );
    assert_eq!(table.lines().count(), 1 + 3 * 240);

    let ran = skidpad_in(folder.path(), &["compare", "car.ron", "jolt", "--json", "--html", "report.html"]);
    assert_eq!(ran.json()["vehicles"][1]["vehicle"], "Jolt car");
    let page = fs::read_to_string(folder.path().join("report.html")).unwrap();
    assert!(
        page.contains("=1+1&lt;script&gt;")
            && page.contains("<polyline")
            && !page.contains("<script")
            && !page.contains("http")
    );
}
