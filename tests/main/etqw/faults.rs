//! Files that are wrong.

use super::{Game, MULE, fixture, told};

fn refusal(text: &str) -> String {
    skidpad::from_text("bad.vscript", text).err().expect("it is refused").to_string()
}

fn line_of(part: &str) -> usize {
    1 + MULE.lines().position(|line| line.contains(part)).unwrap()
}

#[test]
fn faults_are_told_with_their_line_and_cause() {
    for (old, new, cause) in [
        ("corner< \"front\", \"right\" >", "corner< \"front\", \"right\" > \"RADIUS\" \"9\"", "set twice"),
        ("corner< \"front\", \"right\" >", "corner< \"front\" >", "takes 4 arguments, and is given 1"),
        ("corner< \"front\", \"right\" >", "edge< \"front\" >", "`mule/edge` was not found"),
        ("mule/springs<>", "mule/corner< \"EndParm\", \"SideParm\" >", "cycle"),
        ("hurtzone", "hurtzon", "Did you mean `hurtZone`"),
        ("\"paintJob\"", "paintJob", "a key in straight quotation marks"),
        ("\"rust\"", "\"rust", "never closed"),
        ("30, 60", "30, fast", "expected a number"),
    ] {
        let message = refusal(&MULE.replace(old, new));
        assert!(
            message.contains(&format!("bad.vscript:{}: error", line_of(old))) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn what_the_game_would_misread_gets_a_warning() {
    let text = MULE.replace("\".1\"", "\"0,1\"").replace("\"turn\" \"1\"", "\"turn\" \"true\"");
    let warnings = told(&skidpad::from_text("odd.vscript", &text).unwrap());
    assert!(warnings.contains("`0,1` has a decimal comma") && warnings.contains("reads `true` as 0"), "{warnings}");
}

#[test]
fn cycles_of_parents_and_of_includes_are_told() {
    for (file, text, cause) in [
        ("def/vehicles/common.def", "entityDef vehicle_truck {\n\"inherit\" \"vehicle_mule\" }", "common.def:2: error"),
        ("def/vehicles/common.def", "entityDef vehicle_truck { }\n#include \"common.def\"", "common.def → common.def"),
    ] {
        let game = Game::new();
        game.write(file, text);
        let message = skidpad::open(game.path("vehicles/mule.vscript")).err().unwrap().to_string();
        assert!(message.contains("cycle") && message.contains(cause), "{message}");
    }
}

#[test]
fn expansion_and_nesting_have_limits() {
    let used = |template: &str| format!("{template} vehicleDef v {{ part {{ useTemplate t<\"x\"> }} }}");
    assert!(refusal(&used("template t { parameters<A> text { useTemplate t<\"Ax\"> } }")).contains("at most 100"));
    assert!(refusal(&used("template t { parameters<A> text { useTemplate t<\"AAAAAAAA\"> } }")).contains("8 MB"));
    let deep = |open: &str| open.repeat(20_000) + "}".repeat(20_000).as_str();
    let conditions = format!("template t {{ parameters<A> commands {{ {} }} }}", deep("if (A == \"x\") {"));
    assert!(refusal(&used(&conditions)).contains("32 deep"));
    assert!(refusal(&format!("vehicleDef v {{ positionDef {{ {} }} }}", deep("view {"))).contains("nested blocks"));
    assert!(refusal(&format!("vehicleDef v {{ {} }}", "mass { }".repeat(5000))).contains("512 blocks"));
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let end = MULE.find("\n}\n\nentityDef").unwrap();
    for length in (0..end).step_by(7) {
        assert!(refusal(&MULE[..length]).starts_with("bad.vscript"));
    }
}

#[test]
fn a_broken_mesh_is_told_and_done_without() {
    for (old, new) in [("tri 0 0 1 2", "tri 0 0 1 9"), ("weight 2 1 1", "weight 2 77 1"), ("( 60 36 20 )", "( 60 nan")]
    {
        let game = Game::new();
        game.write("models/mule.md5mesh", game.read("models/mule.md5mesh").replace(old, new));
        let warnings = told(&game.mule());
        assert!(warnings.contains("mule.md5mesh") && warnings.contains("line"), "{warnings}");
    }
}

#[test]
fn no_number_makes_the_motion_other_than_finite() {
    for name in ["mule", "crawler", "gnat", "skiff", "puck"] {
        let plain = fixture(name, &[]);
        let numbers = plain.properties(&skidpad::model::Path::ROOT).unwrap().into_iter().filter(|property| {
            let path = property.path.to_string();
            property.value.is_f64()
                && !path.starts_with("estimates")
                && !path.contains("[2].")
                && !path.contains("[3].")
        });
        for (property, value) in
            numbers.flat_map(|property| ["0", "-1e9", "1e9"].map(|value| (property.clone(), value)))
        {
            let (mut document, edit) = (plain.clone(), format!("{}={value}", property.path));
            if document.assign(&[&edit]).is_ok() {
                let mut world = skidpad::sim::World::flat(document.blueprint().clone());
                let mut controls = skidpad::sim::Controls::default();
                (controls.throttle, controls.steer, controls.rise) = (1.0, 0.5, 1.0);
                (0..30).for_each(|_| world.step(controls));
                assert!(!world.vehicle().has_diverged() && world.origin().is_finite(), "{name}: {edit}");
            }
        }
    }
}

#[test]
fn a_vehicle_with_no_mass_opens_and_says_why_it_cannot_be_driven() {
    let text = "vehicleDef biped { simplePart { } } entityDef vehicle_biped { \"spawnclass\" \"sdWalker\" }";
    let warnings = told(&skidpad::from_text("biped.vscript", text).unwrap());
    assert!(warnings.contains("cannot be driven") && warnings.contains("sdWalker"), "{warnings}");
}
