//! What must hold for any model: it is refused with a cause, or it is sound, and a vehicle that takes it can be driven.

use std::path::Path as FilePath;

use super::{corpus::Corpus, target::Target, vehicles::drive};
use crate::{
    document::{
        Document,
        fit::{Dressing, Survey},
    },
    geometry::{loading, scene::Scene},
    model::Path,
    sim::level::{Notes, Shapes},
};

pub fn files(corpus: Corpus, ending: &str) -> Target {
    let mut seeds: Vec<_> = corpus.files(ending).iter().map(|file| std::fs::read(file).unwrap()).collect();
    match ending {
        "psk" => seeds.push(psk()),
        "gltf" => seeds.push(glb(&seeds[0])),
        _ => {}
    }
    let wearers = corpus.vehicles(&["ron", "vscript", "uc", "xml"]);
    let ending = ending.to_owned();
    Target::new(seeds, move |_, bytes, dice| {
        // Models are kept loaded by name.
        let file = corpus.path(&format!("model-{}.{ending}", dice.below(usize::MAX)));
        corpus.with(&file, bytes, || load_and_wear(&file, &dice.pick(&wearers).document))
    })
}

/// Whether it loads.
fn load_and_wear(file: &FilePath, wearer: &Document) -> bool {
    let Ok(scene) = loading::load(file).inspect_err(|why| assert!(!why.is_empty())) else { return false };
    check(&scene);
    drop(Shapes::of(scene.clone(), 1.0).ground(&Notes::default()));
    let mut document = wearer.clone();
    let survey = Survey::guess(scene);
    check(&survey.worn());
    let dressing = survey.fit().ok().and_then(|fit| document.dressing(&fit, Dressing::Shape).ok());
    _ = match dressing {
        Some(edit) => document.edit(&Path::ROOT, edit),
        None => document.assign(&[format!("estimates.skeleton={}", file.display())]),
    };
    drive(&document);
    true
}

/// What the renderer and the levels rely on.
fn check(scene: &Scene) {
    for (index, node) in scene.nodes.iter().enumerate() {
        assert!(node.parent < Some(index), "a node comes before its parent");
        assert!(node.position.is_finite(), "a node's position is not a number");
        for patch in &node.patches {
            let count = patch.positions.len();
            assert!(patch.normals.len() == count && patch.texture_points.len() == count, "a vertex lacks something");
            assert!([0, count].contains(&patch.colours.len()), "a vertex lacks its colour");
            assert!(patch.triangles.iter().flatten().all(|&corner| (corner as usize) < count), "a corner is missing");
            assert!(
                patch.positions.iter().chain(&patch.normals).all(|point| point.is_finite()),
                "a point is not a number"
            );
            assert!(patch.image.is_none_or(|image| image < scene.images.len()), "an image is missing");
        }
    }
}

/// The same model in the binary container, with one chunk.
fn glb(json: &[u8]) -> Vec<u8> {
    let length = json.len().next_multiple_of(4);
    let [version, whole, chunk] = [2, 20 + length, length].map(|number| (number as u32).to_le_bytes());
    [b"glTF", &version[..], &whole, &chunk, b"JSON", json, &vec![b' '; length - json.len()]].concat()
}

/// A tetrahedron on a root, with the bones that the Unreal fixtures name for their wheels.
fn psk() -> Vec<u8> {
    let padded = |name: &str, length: usize| [name.as_bytes(), &vec![0; length - name.len()]].concat();
    let floats = |numbers: &[f32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>();
    let chunk = |name, records: &[Vec<u8>]| {
        let sizes = [records.first().map_or(0, Vec::len), records.len()].map(|size| (size as u32).to_le_bytes());
        [padded(name, 24), sizes.concat(), records.concat()].concat()
    };
    let bones = [
        ("root", 0.0, 0.0),
        ("hub_a", -60.0, -48.0),
        ("hub_b", -60.0, 48.0),
        ("hub_c", 80.0, -40.0),
        ("hub_d", 80.0, 40.0),
    ];
    let bones =
        bones.map(|(name, x, y)| [padded(name, 76), floats(&[0.0, 0.0, 0.0, 1.0, x, y, -20.0]), vec![0; 16]].concat());
    let points =
        [[90.0, 0.0, 0.0], [-90.0, 50.0, 0.0], [-90.0, -50.0, 0.0], [0.0, 0.0, 60.0]].map(|point| floats(&point));
    let corners = [0, 1, 2, 3].map(|point| [vec![point], vec![0; 15]].concat());
    let faces = [[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]].map(|[a, b, c]| vec![a, 0, b, 0, c, 0, 0, 0, 0, 0, 0, 0]);
    let mesh = [chunk("PNTS0000", &points), chunk("VTXW0000", &corners), chunk("FACE0000", &faces)];
    [chunk("ACTRHEAD", &[]), mesh.concat(), chunk("REFSKELT", &bones)].concat()
}
