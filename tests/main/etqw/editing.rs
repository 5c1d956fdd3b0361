//! Reading, editing and saving.

use std::fs;

use serde_json::json;
use skidpad::Origin;

use super::{Game, INCH, MULE, fixture, get, told};
use crate::support::{assert_near, edited, number, skidpad_in};

const SCRIPT: &str = "vehicles/mule.vscript";

#[test]
fn values_come_from_the_file_its_templates_and_its_parents() {
    let mule = fixture("mule", &[]);
    assert_eq!(told(&mule), "");
    for (path, value, origin) in [
        ("part[0].mass", json!(1000.0), Origin::File),
        ("part[0].paintJob", json!("rust"), Origin::File),
        ("part[0].buoyancy", json!(0.01), Origin::Default),
        ("wheel[3].suspensionDamping", json!(0.1), Origin::Template),
        ("wheel[1].joint", json!("front_right_hub"), Origin::Template),
        ("wheel[0].contactFriction[1]", json!(0.6), Origin::Template),
        ("wheel[0].turn", json!(true), Origin::Template),
        ("wheel[2].turn", json!(false), Origin::Default),
        ("wheel[2].hasHandBrake", json!(true), Origin::Template),
        ("wheel[2].trace_index", json!(3), Origin::Template),
        ("entityDef.steering_angle", json!(30.0), Origin::Companion),
        ("entityDef.linear_friction", json!(0.0), Origin::Companion),
        ("entityDef.health", json!(700.0), Origin::Inherited),
        ("entityDef.overdrive_factor", json!(1.5), Origin::Inherited),
        ("positionDef[0].view[0].clamp_yaw.min", json!(-70.0), Origin::File),
        ("debris[0].lifetime", json!(12.0), Origin::Template),
        ("debris[0].model", json!("models/scrap.lwo"), Origin::File),
    ] {
        assert_eq!(get(&mule, path), (value, origin), "{path}");
    }
    assert!(mule.properties(&"wheel[3].trace_index".parse().unwrap()).is_err());
}

#[test]
fn an_edit_changes_only_its_own_text() {
    for (edit, old, new) in [
        ("PART[0].MASS=1200.5", "\"1000\"", "\"1200.5\""),
        ("mass[0].origin[0]=-4", "\"0  0 16.0\"", "\"-4  0 16.0\""),
        ("wheel[2].suspensionKCompress=12000", "\"10000\"\t//", "\"12000\"\t//"),
        ("table[0].values[1]=75", "30, 60", "30, 75"),
        ("table[0].values=[20, 40, 70]", "30, 60", "20, 40, 70"),
        ("positionDef[0].view[1].cameraDistance=300", "Distance 250", "Distance 300"),
        ("debris[0].model=bolt.lwo", "models/scrap.lwo", "bolt.lwo"),
        ("part[0].buoyancy=0.2", "\"rust\"\n", "\"rust\"\n\t\t\"buoyancy\"\t\"0.2\"\n"),
        ("hurtZone[0].offset[2]=2", "\"80 40 24\" }", "\"80 40 24\"  \"offset\" \"0 0 2\" }"),
    ] {
        assert_eq!(fixture("mule", &[edit]).text(), MULE.replace(old, new), "{edit}");
    }
    assert_eq!(fixture("mule", &["mass[0].origin[2]=16", "wheel[0].suspensionDamping=0.1"]).text(), MULE);
}

#[test]
fn changing_a_template_changes_all_its_users_and_inlining_only_one() {
    let rates = |mule| [0, 1].map(|wheel| number(&get(mule, &format!("wheel[{wheel}].suspensionKCompress")).0));
    let all = fixture("mule", &["wheel[0].suspensionKCompress=12000"]);
    assert_eq!(rates(&all), [12000.0; 2]);

    let game = Game::new();
    let ran = skidpad_in(game.0.path(), &["set", SCRIPT, "--inline", "wheel[0].suspensionKCompress=12000"]);
    assert_eq!(ran.status, 0, "{}", ran.err);
    let one = game.mule();
    assert_eq!(rates(&one), [12000.0, 10000.0]);
    assert_eq!(get(&one, "wheel[0].joint"), (json!("front_left_hub"), Origin::File));
    let (before, after) = MULE.split_once("useTemplate mule/corner< \"front\", \"left\" >").unwrap();
    let inlined = one.text().strip_prefix(before).unwrap().strip_suffix(after).unwrap();
    assert_eq!(inlined.matches("suspensionKCompress").count(), 1, "{inlined}");
    let restored = edited(one, &["wheel[0].suspensionKCompress=10000"]);
    assert_eq!(restored.blueprint().vehicle().suspensions, fixture("mule", &[]).blueprint().vehicle().suspensions);
}

#[test]
fn a_value_that_parameters_build_is_not_overwritten() {
    let refusal = fixture("mule", &[]).assign(&["wheel[0].name=spare"]).unwrap_err().to_string();
    assert!(refusal.contains("mule/corner") && refusal.contains("inlin"), "{refusal}");
    assert_eq!(
        fixture("mule", &["wheel[0].contactFriction[0]=0.1"]).text(),
        MULE.replace("0 GripParm 0", "0.1 GripParm 0")
    );
}

#[test]
fn the_entity_is_edited_in_its_own_file_and_its_parents_stay() {
    let (game, clean) = (Game::new(), Game::new());
    game.save(&["entityDef.steering_angle=35", "entityDef.health=900", "debris[0].lifetime=20"]);
    let expected = clean.read("def/vehicles/mule.def").replace("\"30\"\n", "\"35\"\n\t\"health\"\t\"900\"\n");
    assert_eq!(game.read("def/vehicles/mule.def"), expected);
    assert_eq!(game.read("templates/scrap.template"), clean.read("templates/scrap.template").replace("12", "20"));
    assert_eq!(game.read("def/vehicles/common.def"), clean.read("def/vehicles/common.def"));
    assert_eq!(game.read(SCRIPT), MULE);
}

#[test]
fn a_copy_saved_elsewhere_keeps_its_companions_and_their_edits() {
    let (game, elsewhere) = (Game::new(), tempfile::tempdir().unwrap());
    let (mut mule, file) =
        (edited(game.mule(), &["entityDef.steering_angle=35"]), elsewhere.path().join("mule.vscript"));
    mule.save_as(&file).unwrap();
    assert_eq!(skidpad::open(&file).unwrap().blueprint().vehicle(), mule.blueprint().vehicle());
    assert_eq!(get(&game.mule(), "entityDef.steering_angle").0, 30.0);
}

#[test]
fn joints_and_the_hull_come_from_the_mesh() {
    let game = Game::new();
    game.write(SCRIPT, MULE.replace("\"paintJob\"\t\"rust\"", "\"cm_model\" \"hull.lwo\""));
    let mule = game.mule();
    let inches = |path: &str| number(&get(&mule, &format!("estimates.{path}")).0) / f64::from(INCH);
    assert_near!(inches("track"), 72.0, within = 0.1);
    assert_near!(inches("wheelbase"), 120.0, within = 0.1);
    // The visible triangle, turned with its joint, spans x from −60 to 100, y ±40 and z from 30 to 60.
    for (axis, (size, centre)) in [(80.0, 0.0), (30.0, 45.0), (160.0, 20.0)].into_iter().enumerate() {
        assert_near!(inches(&format!("hulls[0].size[{axis}]")), size, within = 0.1);
        assert_near!(inches(&format!("hulls[0].position[{axis}]")), centre, within = 0.1);
    }
    assert!(mule.blueprint().vehicle().model.file.ends_with("mule.md5mesh"));
    assert!(told(&mule).contains("hull.lwo"));
}

#[test]
fn a_lone_file_says_what_is_missing_and_its_estimates_stay_put() {
    let game = Game::new();
    ["def", "models", "templates"].iter().for_each(|folder| fs::remove_dir_all(game.path(folder)).unwrap());
    let before = game.mule();
    assert!(["entityDef", ".md5mesh", "`scrap`"].iter().all(|name| told(&before).contains(name)), "{}", told(&before));
    assert_eq!(get(&before, "estimates.track").1, Origin::Estimated);
    game.save(&["mass[0].origin=(20, 0, 4)", "wheel[0].suspensionDownTrace=30"]);
    let estimates = |mule: &skidpad::Document| mule.properties(&"estimates".parse().unwrap()).unwrap();
    assert_eq!(estimates(&game.mule()), estimates(&before));
    let lowered = before.blueprint().mass().centre.y - game.mule().blueprint().mass().centre.y;
    assert_near!(lowered, 12.0 * INCH * 999.0 / 2000.0, percent = 0.1);
    assert!(game.mule().assign(&["entityDef.health=5"]).unwrap_err().to_string().contains(".def"));
}

#[test]
fn files_as_people_save_them_give_the_same_vehicle_and_save_unchanged() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    type Change<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let changes: [Change; 6] = [
        &|text| text.replace('\n', "\r\n").into(),
        &|text| format!("\u{feff}{text}").into(),
        &utf16,
        &|text| [text.as_bytes(), b"// caf\xe9\n"].concat(),
        &|text| {
            text.replace("suspension", "SUSPENSION")
                .replace("useTemplate", "usetemplate")
                .replace("wheel ", "Wheel ")
                .into()
        },
        &|text| text.replace('\t', "   ").replace(" {\n", "\n\n{\n").into(),
    ];
    let plain = fixture("mule", &[]);
    for (index, change) in changes.iter().enumerate() {
        let game = Game::rewritten(|name, text| {
            (if name.starts_with("vehicles") { name.to_owned() } else { name.to_uppercase() }, change(text))
        });
        let (mule, before) = (game.mule(), fs::read(game.path(SCRIPT)).unwrap());
        let mut vehicle = mule.blueprint().vehicle().clone();
        vehicle.model = plain.blueprint().vehicle().model.clone();
        assert_eq!((&vehicle, told(&mule).as_str()), (plain.blueprint().vehicle(), ""), "change {index}");
        game.save(&[]);
        assert_eq!(fs::read(game.path(SCRIPT)).unwrap(), before, "change {index}");
    }
}

#[test]
fn includes_are_followed() {
    let game = Game::new();
    game.write("vehicles/ballast.inc", "mass { \"mass\" \"500\" }");
    game.write(
        "vehicles/heavy.vscript",
        "vehicleDef heavy {\n#include \"ballast.inc\"\n part { \"maxs\" \"50 50 50\" } }",
    );
    assert_near!(
        skidpad::open(game.path("vehicles/heavy.vscript")).unwrap().blueprint().mass().total,
        501.0,
        within = 0.01
    );
}

#[test]
fn a_gltf_skeleton_places_the_wheels_in_the_games_axes_or_its_own() {
    let layouts: [fn(f32, f32) -> [f32; 3]; 3] = [
        |forward, left| [forward, left, 22.0],
        |forward, left| [forward, 22.0, -left],
        |forward, left| [left, 22.0, forward].map(|inches| inches * INCH),
    ];
    for layout in layouts {
        let corners = [
            ("front_left", 70.0, 30.0),
            ("front_right", 70.0, -30.0),
            ("rear_left", -50.0, 30.0),
            ("rear_right", -50.0, -30.0),
        ];
        let nodes = corners
            .map(|(name, forward, left)| json!({"name": format!("{name}_hub"), "translation": layout(forward, left)}));
        let (game, scenes) = (Game::new(), json!([{"nodes": [0, 1, 2, 3]}]));
        game.write(
            "vehicles/bones.gltf",
            json!({"asset": {"version": "2.0"}, "scenes": scenes, "nodes": nodes}).to_string(),
        );
        let mule = edited(game.mule(), &["estimates.skeleton=bones.gltf"]);
        for (axis, inches) in [30.0, 22.0, 70.0].into_iter().enumerate() {
            assert_near!(
                number(&get(&mule, &format!("estimates.points[0].position[{axis}]")).0),
                inches * INCH,
                within = 0.001
            );
        }
    }
}
