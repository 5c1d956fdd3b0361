//! Faults that only the editor's edits and files can reach. Those of the public interface are in `tests/main`.

use std::{fs, path::Path as FilePath};

use glam::Vec3;
use serde_json::{Value, json};

use crate::{
    document::{Edit, storage::MAX_RECORDING_BYTES},
    from_text,
    geometry::loading::{self, Loaded},
    lab::recording::Recording,
    model::Path,
};

fn path(text: &str) -> Path {
    text.parse().unwrap()
}

#[test]
fn a_value_that_does_not_fit_is_refused_and_not_taken_for_its_default() {
    let mut car = from_text("car.json", r#"{"castType": "ray", "wheels": [{}]}"#).unwrap();
    let refusal = car.edit(&path("castType"), Edit::Set("cone".into())).unwrap_err().to_string();
    assert!(refusal.contains("`cone` is not one of"), "{refusal}");
}

#[test]
fn a_key_whose_value_is_written_elsewhere_is_not_removed() {
    let text = r#"template t { text { "5" } } vehicleDef v { mass { "mass" "9" "health" useTemplate t<> } }"#;
    let mut vehicle = from_text("v.vscript", text).unwrap();
    let refusal = vehicle.edit(&path("mass[0].health"), Edit::Remove).unwrap_err().to_string();
    assert!(refusal.contains("not written beside it"), "{refusal}");
}

#[test]
fn two_values_are_not_written_over_each_other_in_a_template() {
    let text =
        r#"template t { text { "mass" "9" } } vehicleDef v { mass { useTemplate t<> } mass { useTemplate t<> } }"#;
    let mut vehicle = from_text("v.vscript", text).unwrap();
    let masses = |first: f64, second: f64| Edit::Set(json!([{"mass": first}, {"mass": second}]));
    let refusal = vehicle.edit(&path("mass"), masses(100.0, 200.0)).unwrap_err().to_string();
    assert!(refusal.contains("inline the template"), "{refusal}");
    vehicle.edit(&path("mass"), masses(100.0, 100.0)).unwrap();
    assert_eq!(vehicle.text(), text.replace('9', "100"));
}

#[test]
fn a_faulty_drive_is_refused_with_its_line_or_its_size() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("lap.drive");
    fs::write(&file, "(version: 1, position: (0, 0, 0), heading: 0,\nduration: -1, inputs: [], line: [])").unwrap();
    assert!(Recording::open(&file).unwrap_err().to_string().contains("lap.drive:2: error: `duration` must be"));
    fs::File::create(&file).unwrap().set_len(MAX_RECORDING_BYTES + 1).unwrap();
    assert!(Recording::open(&file).unwrap_err().to_string().contains("larger than 64 MB"));
}

/// Two triangles that meet at a right angle, one facing +Z and one +Y, after `change`.
fn roof(change: impl FnOnce(&mut Value, &FilePath)) -> Loaded {
    let folder = tempfile::tempdir().unwrap();
    let points = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|point| point.to_array());
    let data: Vec<u8> = points.flat_map(f32::to_le_bytes).chain([0, 1, 2, 0, 3, 1]).collect();
    fs::write(folder.path().join("roof.bin"), data).unwrap();
    let mut gltf = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4, "min": [0, 0, 0], "max": [1, 1, 1]},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5121, "type": "SCALAR", "count": 6},
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 54}],
        "buffers": [{"byteLength": 54, "uri": "roof.bin"}],
    });
    change(&mut gltf, folder.path());
    fs::write(folder.path().join("roof.gltf"), gltf.to_string()).unwrap();
    loading::load(&folder.path().join("roof.gltf"))
}

#[test]
fn a_gltf_without_normals_is_shaded_flat() {
    assert_eq!(roof(|_, _| ()).unwrap().nodes[0].patches[0].normals, [[Vec3::Z; 3], [Vec3::Y; 3]].concat());
}

#[test]
fn colours_for_only_some_vertices_are_dropped() {
    let scene = roof(|gltf, _| gltf["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = 2.into()).unwrap();
    assert_eq!(scene.nodes[0].patches[0].colours, []);
}

#[test]
fn what_only_changes_the_looks_refuses_nothing() {
    let scene = roof(|gltf, _| {
        gltf["extensionsUsed"] = json!(["KHR_lights_punctual", "KHR_texture_basisu", "ACME_sparkle"]);
        gltf["extensionsRequired"] = gltf["extensionsUsed"].clone();
        gltf["meshes"][0]["primitives"][0]["material"] = 0.into();
        gltf["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
        gltf["textures"] = json!([{"extensions": {"KHR_texture_basisu": {"source": 0}}}]);
        gltf["images"] = json!([{"uri": "roof.ktx2"}]);
    });
    let warnings = &scene.unwrap().warnings;
    assert!(warnings.len() == 2 && warnings[0].contains("ACME_sparkle") && warnings[1].contains("KHR_texture_basisu"));
}

#[test]
fn a_pictures_alpha_counts_only_as_its_material_says() {
    for (mode, alphas) in [("OPAQUE", [255, 255]), ("MASK", [0, 255]), ("BLEND", [0, 200])] {
        let scene = roof(|gltf, folder| {
            image::save_buffer(folder.join("a b.png"), &[9, 9, 9, 0, 9, 9, 9, 200], 2, 1, image::ColorType::Rgba8)
                .unwrap();
            gltf["meshes"][0]["primitives"][0]["material"] = 0.into();
            gltf["materials"] =
                json!([{"alphaMode": mode, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
            gltf["textures"] = json!([{"source": 0}]);
            gltf["images"] = json!([{"uri": "a%20b.png"}]);
        });
        assert!(scene.unwrap().images[0].pixels.iter().map(|pixel| pixel[3]).eq(alphas), "{mode}");
    }
}

#[test]
fn quantised_positions_are_scaled_by_their_node() {
    let scene = roof(|gltf, folder| {
        let points = [0, 0, 0, 0, 127, 0, 0, 0, 0, 127, 0, 0, 0, 0, -127i8 as u8, 0];
        fs::write(folder.join("roof.bin"), [&points[..], &[0; 32], &[0, 1, 2, 0, 3, 1]].concat()).unwrap();
        gltf["bufferViews"].as_array_mut().unwrap().push(json!({"buffer": 0, "byteLength": 16, "byteStride": 4}));
        gltf["accessors"][0] = json!({"bufferView": 1, "componentType": 5120, "normalized": true, "type": "VEC3", "count": 4, "min": [0, 0, -127], "max": [127, 127, 0]});
        gltf["nodes"][0]["scale"] = json!([2, 2, 2]);
    });
    assert_eq!(scene.unwrap().nodes[0].bounds(), Some((Vec3::Z * -2.0, Vec3::new(2.0, 2.0, 0.0))));
}

#[test]
fn a_node_that_is_nowhere_is_refused() {
    let refusal = roof(|gltf, _| {
        gltf["nodes"] = json!([{"scale": [1e30, 1, 1], "children": [1]}, {"translation": [1e30, 0, 0]}])
    })
    .unwrap_err();
    assert_eq!(refusal, "the position of its node 1 is not a number");
}

#[test]
fn a_model_that_is_too_large_is_refused_before_it_is_read() {
    let refusal = roof(|gltf, _| gltf["accessors"][0]["count"] = 20_000_001.into()).unwrap_err();
    assert!(refusal.contains("more than 20000000 vertices"), "{refusal}");
    let grow = |_: &mut Value, folder: &FilePath| {
        fs::File::create(folder.join("roof.bin")).unwrap().set_len((1 << 30) + 1).unwrap()
    };
    assert!(roof(grow).unwrap_err().ends_with("roof.bin is not a plain file of at most 1 GB"));
}

#[test]
fn a_string_of_a_godot_project_reads_back_as_it_was_set() {
    let mut car = crate::open("tests/fixtures/godot/yard.tscn").unwrap();
    let (key, name) = (path("project.physics_engine"), json!("a \"b\"\\\nc"));
    car.edit(&key, Edit::Set(name.clone())).unwrap();
    assert_eq!(key.get(car.values()), Some(&name));
}

#[test]
fn a_new_object_does_not_take_a_name_that_another_key_has_as_its_value() {
    let text = "class Gnat extends ONSChopperCraft;\ndefaultproperties\n{\n    Other=KParams0\n}\n";
    let mut craft = from_text("Gnat.uc", text).unwrap();
    craft.edit(&path("KParams.KInertiaTensor[0]"), Edit::Set(0.5.into())).unwrap();
    assert_eq!(craft.values()["Other"], "KParams0");
}

#[test]
fn a_new_key_goes_in_its_own_section_when_another_begins_on_the_same_line() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("car.tscn");
    let nodes = "[node name=\"Car\" type=\"VehicleBody3D\"]\n[node name=\"W\" type=\"VehicleWheel3D\" parent=\".\"]";
    fs::write(&scene, format!("[gd_scene format=3]\n{nodes}\n")).unwrap();
    fs::write(folder.path().join("project.godot"), "config_version=5\n\n[physics] [rendering]\n").unwrap();
    let mut car = crate::open(scene).unwrap();
    car.assign(&["project.default_gravity=12.5"]).unwrap();
    assert_eq!(car.values()["project"]["default_gravity"], 12.5);
}

#[test]
fn a_vehicle_that_loses_its_last_driven_wheel_stays_the_one_that_is_open() {
    let mut first = crate::open("tests/fixtures/godot/yard.tscn").unwrap();
    first.assign(&["wheels[*].use_as_traction=false"]).unwrap();
    assert_eq!(first.values()["estimates"]["modification"], "First");
    assert!(first.values()["wheels"].as_array().unwrap().iter().all(|wheel| wheel["use_as_traction"] == false));
}

#[test]
fn an_edit_of_an_inherited_node_whose_name_is_taken_is_refused() {
    let corpus = super::corpus::Corpus::new("twin");
    let file = corpus.path("0/godot/cars/heavy.tscn");
    let twin = "\n[node name=\"FrontRight\" type=\"Node3D\" parent=\".\"]\n";
    fs::write(&file, fs::read_to_string(&file).unwrap() + twin).unwrap();
    let refusal = crate::open(file).unwrap().assign(&["wheels[1].use_as_steering=false"]).unwrap_err();
    assert!(refusal.to_string().contains("another has its name"), "{refusal}");
}
