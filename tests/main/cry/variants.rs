//! Modifications as variants.

use skidpad::Document;

use super::{JEEP, WHEELED, WRECKS, jeep, property, read, workspace};
use crate::support::edited;

fn under(document: &Document, modification: &str) -> Document {
    edited(document.clone(), &[&format!("estimates.modification={modification}")])
}

#[test]
fn a_variant_is_a_modification_that_holds_only_what_differs() {
    let plain = JEEP[..JEEP.find("\t<Modifications>").unwrap()].to_owned() + "</Vehicle>\n";
    let work = workspace(&plain);
    work.succeeds(&format!("set Jeep.xml {WHEELED}.enginePower*=2 Parts[1].position[1]=0.3 --variant Quick"));
    let modifications = r#"	<Modifications>
		<Modification name="Quick">
			<Elems>
				<Elem idRef="idBallast" name="position" value="0,0.3,0.7"/>
				<Elem idRef="idEngine" name="enginePower" value="200"/>
			</Elems>
		</Modification>
	</Modifications>
</Vehicle>"#;
    let expected = plain.replace(r#""0,0,0.7""#, r#""0,0,0.7" id="idBallast""#).replace("</Vehicle>", modifications);
    assert_eq!(work.read("Jeep.xml"), expected);
    let saved = skidpad::open(work.path("Jeep.xml")).unwrap();
    let power = |document: &Document| property(document, &format!("{WHEELED}.enginePower")).0;
    assert_eq!([power(&saved), power(&under(&saved, "Quick"))], [100.0, 200.0]);
    assert!(work.is_refused("set Jeep.xml Parts[1].mass=5 --variant QUICK").contains("already"));
}

#[test]
fn a_variant_starts_from_the_chosen_modification_and_leaves_it_alone() {
    for is_choice_saved in [true, false] {
        let work = workspace(JEEP);
        if is_choice_saved {
            work.succeeds("set Jeep.xml estimates.modification=Racing");
        }
        let edits = format!("estimates.modification=Racing {WHEELED}.enginePower=300 Parts[1].mass=900");
        work.succeeds(&format!("set Jeep.xml {edits} --variant Rally"));
        let rally = under(&skidpad::open(work.path("Jeep.xml")).unwrap(), "Rally");
        assert_eq!(property(&rally, "Modifications[2].parent").0, "Racing");
        assert_eq!(property(&rally, &format!("{WHEELED}.enginePower")).0, 300.0);
        assert_eq!(property(&rally, "Components[0].damageMax").0, 800.0);
        assert_eq!(under(&rally, "Racing").blueprint(), jeep(&["estimates.modification=Racing"]).blueprint());
    }
}

#[test]
fn every_number_can_be_given_in_a_modification_and_no_other_vehicle_changes() {
    // Every wheel has one id, which a modification uses.
    let text = JEEP
        .replace("<SubPartWheel", r#"<SubPartWheel id="idWheel""#)
        .replace(r#"idRef="idNothing" name="mass" value="1""#, r#"idRef="idWheel" name="lenMax" value="0.5""#);
    let original = read(&text);
    let mut racing = under(&original, "Racing");
    let mut wanted = racing.properties(&"".parse().unwrap()).unwrap();
    wanted.retain(|found| {
        let path = found.path.to_string();
        found.value.is_f64()
            && ["Parts[0].Parts[1].", "Parts[1]", "Seats", "Physics", "MovementParams"]
                .iter()
                .any(|start| path.starts_with(start))
    });
    assert!(wanted.len() > 60);
    for found in &mut wanted {
        found.value = (found.value.as_f64().unwrap() + 0.015625).into();
        racing.assign(&[format!("{}={}", found.path, found.value)]).unwrap();
    }
    for found in wanted {
        assert_eq!(property(&racing, &found.path.to_string()).0, found.value, "{}", found.path);
    }
    assert_eq!(property(&racing, "Parts[0].Parts[0].SubPartWheel.lenMax").0, 0.5);
    for other in ["", "Online"] {
        assert_eq!(under(&racing, other).blueprint(), under(&original, other).blueprint(), "{other}");
    }
}

#[test]
fn a_value_that_is_put_back_leaves_the_modification() {
    let racing = jeep(&["estimates.modification=Racing", "Components[0].damageMax=5"]);
    assert_eq!(property(&under(&racing, "Online"), "Components[0].damageMax").0, 800.0);
    assert_eq!(edited(racing, &["Components[0].damageMax=800"]).text(), JEEP);
}

#[test]
fn what_a_modification_cannot_change_is_refused_with_the_reason() {
    let work = workspace(JEEP);
    work.write("DamagesTemplates/Wrecks.xml", WRECKS);
    for (change, reason) in [
        ("name=Other", "registers the vehicle"),
        ("Components[0].id=other", "by its id"),
        ("Components[0].size=[1,1,1]", "adding it would change the vehicle"),
        ("DamagesTemplates[0].DamagesSubGroups[0].delay=2", "without any modification"),
        (&format!("{WHEELED}.gearRatios=[-12,0,12]"), "cannot add or remove"),
        ("--remove Seats[1]", "cannot add or remove"),
    ] {
        let said = work.is_refused(&format!("set Jeep.xml estimates.modification=Online {change}"));
        assert!(said.contains(reason), "{said}");
    }
}

#[test]
fn a_variant_of_a_base_games_vehicle_goes_into_a_copy_in_the_mod() {
    let work = workspace(JEEP);
    work.write("game/Jeep.xml", JEEP);
    work.write("mod/notes.txt", "");
    let (before, line) = (work.files(), "set game/Jeep.xml --base game Parts[1].mass=900 --variant");
    assert!(work.is_refused(&format!("{line} Heavy")).contains("base game"));
    work.succeeds(&format!("{line} mod/Heavy"));
    assert!(work.changed_since(&before).iter().all(|file| file.starts_with("mod/")));
    assert_eq!(property(&under(&skidpad::open(work.path("mod/Jeep.xml")).unwrap(), "Heavy"), "Parts[1].mass").0, 900.0);
    assert!(work.is_refused(&format!("{line} mod/Other")).contains("already"));
}
