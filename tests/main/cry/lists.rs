//! Adding, copying and removing elements.

use skidpad::Document;

use super::{JEEP, WHEELED, forward_speed, workspace};
use crate::support::{Drive, Workspace, assert_near};

const FIRST_WHEEL: &str = "Parts[0].Parts[0]";

fn opened(work: &Workspace) -> Document {
    skidpad::open(work.path("Jeep.xml")).unwrap()
}

#[test]
fn a_copy_is_in_the_files_own_style_and_removing_it_restores_the_file() {
    let styles: [fn(&str) -> String; 2] =
        [str::to_owned, |text| text.replace('\t', "  ").replace('\n', "\r\n").replace('"', "'")];
    for style in styles {
        let work = workspace(&style(JEEP));
        work.succeeds("set Jeep.xml --add Helpers[0] --add Seats[0].Views");
        let helper = "<Helper name=\"driver_sit\" position=\"-0.4,0.1,0.8\"/>";
        let views =
            "\"driver_sit\">\n\t\t\t<Views>\n\t\t\t\t<View class=\"ThirdPerson\"/>\n\t\t\t</Views>\n\t\t</Seat>";
        let with_views = JEEP.replace("\"driver_sit\"/>", views);
        let expected = with_views.replace(helper, &format!("{helper}\n\t\t{}", helper.replace("_sit", "_sit2")));
        assert_eq!(work.read("Jeep.xml"), style(&expected));
        work.succeeds("set Jeep.xml --remove Helpers[1]");
        assert_eq!(work.read("Jeep.xml"), style(&with_views));
    }
}

#[test]
fn new_wheels_pair_up_clear_of_the_others_and_the_vehicle_still_drives() {
    let work = workspace(JEEP);
    work.succeeds("set Jeep.xml estimates.track=2.2");
    let places = |document: &Document| -> Vec<_> {
        document.blueprint().vehicle().axles.iter().map(|axle| (axle.name.clone(), axle.position)).collect()
    };
    for count in 5..=10 {
        let before = places(&opened(&work));
        work.succeeds(&format!("set Jeep.xml --add {FIRST_WHEEL}"));
        let after = places(&opened(&work));
        assert!(after.len() == count && before.iter().all(|wheel| after.contains(wheel)), "{before:?}\n{after:?}");
        let new = after[1].1;
        assert_near!(new.x, if count % 2 == 1 { 1.1 } else { -1.1 }, within = 1e-3);
        assert!(before.iter().all(|(_, other)| other.distance(new) > 0.7), "{after:?}");
        let drive = Drive::on_flat(&opened(&work)).with_throttle(1.0).settled();
        assert!(forward_speed(&drive) > 15.0 && drive.chassis().up().y > 0.99, "{:?}", drive.chassis());
    }
}

#[test]
fn a_copied_part_has_names_and_ids_of_its_own_throughout_and_follows_the_modifications() {
    let text = JEEP.replace(r#"name="wheel2""#, r#"name="wheel2" id="idNothing""#);
    let work = workspace(&text);
    work.succeeds("set Jeep.xml --add Parts[0]");
    assert_eq!(work.value("Jeep.xml", "Parts[1].name"), "body2");
    assert_eq!(work.value("Jeep.xml", "Parts[1].Parts[1].name"), "wheel6");
    assert_eq!(work.value("Jeep.xml", "Parts[1].Parts[1].id"), "idNothing2");
    assert_eq!(work.value("Jeep.xml", "Parts[1].Parts[1].SubPartWheel.axle"), 3);
    assert_eq!(work.value("Jeep.xml", "Modifications[0].Elems[3].idRef"), "idNothing2");
    work.succeeds("set Jeep.xml --remove Parts[1]");
    assert_eq!(work.read("Jeep.xml"), text);
}

#[test]
fn a_copied_seat_does_not_drive_sits_behind_and_is_listed_where_the_original_is() {
    let entry = r#"<Seat value="driver"/>"#;
    let text = JEEP.replace(
        "<MovementParams>",
        &format!("<SeatGroups><SeatGroup><Seats>{entry}</Seats></SeatGroup></SeatGroups><MovementParams>"),
    );
    let work = workspace(&text);
    work.succeeds("set Jeep.xml --add Seats[0]");
    let document = opened(&work);
    let [driver, copy, _] = &document.blueprint().vehicle().seats[..] else { panic!("not three seats") };
    assert_eq!((copy.name.as_str(), copy.driver), ("driver2", false));
    assert_near!(driver.position.z - copy.position.z, 0.8, within = 1e-4);
    assert!(document.text().contains(&format!(r#"{entry}<Seat value="driver2"/>"#)));
    work.succeeds("set Jeep.xml --remove Seats[1]");
    work.succeeds("set Jeep.xml --remove Helpers[1]");
    assert_eq!(work.read("Jeep.xml"), text);
}

#[test]
fn what_another_names_is_not_removed() {
    let work = workspace(JEEP);
    for (item, user) in [
        ("Parts[0].Parts[4]", "`Seats[1].SeatActions[0].RotateTurret.Yaw.part`, on line 71"),
        ("Helpers[0]", "`Seats[0].sitHelper`"),
        ("Components[2]", "`Parts[0].Parts[0].component`"),
        ("Damages.DamagesGroups[0]", "`Components[0].DamageBehaviors[0].Group.name`"),
        ("Modifications[0]", "`Modifications[1].parent`"),
    ] {
        let said = work.is_refused(&format!("set Jeep.xml --remove {item}"));
        assert!(said.contains(user), "{said}");
    }
}

#[test]
fn particles_and_outriggers_follow_their_wheels() {
    let with = |mask: u32, numbers: &[u32]| {
        let group = |number| format!(r#"<WheelGroup><Wheels><Wheel value="{number}"/></Wheels></WheelGroup>"#);
        let groups: String = numbers.iter().map(group).collect();
        (format!(r#"<StdWheeled wheelDisableMask="{mask}""#), format!("<WheelGroups>{groups}</WheelGroups>"))
    };
    let (mask, groups) = with(8, &[1, 4]);
    let work = workspace(&JEEP.replace("<StdWheeled", &mask).replace("</Vehicle>", &format!("{groups}</Vehicle>")));
    for (change, (mask, groups)) in [("add", with(16, &[1, 5])), ("remove", with(8, &[4]))] {
        work.succeeds(&format!("set Jeep.xml --{change} {FIRST_WHEEL}"));
        let text = work.read("Jeep.xml");
        assert!(text.contains(&mask) && text.contains(&groups), "{text}");
    }
}

#[test]
fn lists_stay_within_the_engines_limits() {
    let adding = |path: &str, count: usize| format!("set Jeep.xml{}", format!(" --add {path}").repeat(count));
    let work = workspace(JEEP);
    work.succeeds(&adding(&format!("{WHEELED}.gearRatios"), 7));
    assert!(work.is_refused(&adding(&format!("{WHEELED}.gearRatios"), 1)).contains("no more than 12"));
    for (text, most) in [(JEEP.to_owned(), 30), (JEEP.replace("StdWheeled", "ArcadeWheeled"), 18)] {
        let work = workspace(&text);
        work.succeeds(&adding(FIRST_WHEEL, most - 4));
        assert!(work.is_refused(&adding(FIRST_WHEEL, 1)).contains(&format!("no more than {most} wheels")));
    }
}

#[test]
fn a_bare_vehicle_gets_the_lists_that_it_lacks() {
    let work = workspace("<Vehicle name=\"Jeep\">\n <Physics/>\n</Vehicle>\n");
    work.succeeds("set Jeep.xml --add Parts --add Components --add Helpers --add Seats --add Seats");
    assert_eq!(work.value("Jeep.xml", "Helpers[0].part"), "part");
    assert!(
        work.read("Jeep.xml")
            .ends_with(" <Seats>\n  <Seat name=\"seat\"/>\n  <Seat name=\"seat2\"/>\n </Seats>\n</Vehicle>\n")
    );
    assert!(work.is_refused("set Jeep.xml --add Parts[0].Helpers").contains("keeps its helpers"));
}
