//! Adding, duplicating and removing wheels, seats and thrusters.

use std::f32::consts::TAU;

use super::{BUGGY, UU, after, class, fixture, hubs, says};
use crate::support::{Drive, Workspace, assert_near, edited};

const CAR: &str = "unreal/Garage/Classes/Buggy.uc";
const CHILD: &str = "unreal/Tuning/Classes/Racer.uc";
const CRAFT: &str = "unreal/Garage/Classes/Skimmer.uc";

fn open(work: &Workspace, file: &str) -> skidpad::Document {
    skidpad::open(work.path(file)).unwrap()
}

#[test]
fn a_new_wheel_follows_the_last_in_the_files_style_and_goes_without_trace() {
    let work = Workspace::with_fixtures();
    work.succeeds(&format!("set {CAR} --add Wheels"));
    let last = "    Wheels[3]=SVehicleWheel'LFWheel'\n";
    let new = "    Begin Object Class=SVehicleWheel Name=LFWheel2
        SteerType=1
        BoneName=\"hub_d\"
        WheelRadius=25.000000
        BoneOffset=(X=-53)
    End Object
    Wheels[4]=SVehicleWheel'LFWheel2'\n";
    assert_eq!(work.read(CAR), BUGGY.replace(last, &format!("{last}{new}")));
    work.succeeds(&format!("set {CAR} --remove Wheels[4]"));
    assert_eq!(work.read(CAR), BUGGY);
}

#[test]
fn new_wheels_stand_clear_of_the_others_which_stay_put_and_it_still_drives() {
    for file in [CAR, CHILD] {
        let work = Workspace::with_fixtures();
        work.succeeds(&format!("set {file} estimates.wheelbase=1.5"));
        let before = hubs(&open(&work, file));
        work.succeeds(&format!("set {file} --add Wheels[*]"));
        let document = open(&work, file);
        let all = hubs(&document);
        assert_eq!((all.len(), &all[..4]), (8, &before[..]));
        for (index, hub) in all.iter().enumerate() {
            assert!(all[..index].iter().all(|other| other.distance(*hub) >= 50.0 * UU), "{all:?}");
        }
        let ratio = if file == CAR { 0.75 } else { 0.9 };
        let drive = after(Drive::on_flat(&document).with_throttle(1.0), 45.0);
        assert_near!(drive.chassis().speed(), 2400.0 * TAU / 60.0 * ratio * 0.2 * 25.0 * UU, percent = 1.0);
    }
}

#[test]
fn removing_a_wheel_takes_its_object_and_renumbers_what_follows() {
    let work = Workspace::with_fixtures();
    let before = hubs(&open(&work, CAR));
    work.succeeds(&format!("set {CAR} --remove Wheels[1]"));
    let from = BUGGY.find("    Begin Object Class=SVehicleWheel Name=LRWheel").unwrap();
    let to = BUGGY.find("    Begin Object Class=SVehicleWheel Name=RFWheel").unwrap();
    let rest = BUGGY[to..].replace("Wheels(2)", "Wheels(1)").replace("Wheels[3]", "Wheels[2]");
    assert_eq!(work.read(CAR), [&BUGGY[..from], &rest].concat());
    assert_eq!(hubs(&open(&work, CAR)), [before[0], before[2], before[3]]);
}

#[test]
fn an_inherited_list_is_restated_whole_without_the_item() {
    let work = Workspace::with_fixtures();
    work.write(CHILD, class("Racer", "Buggy", &["ExitPositions(1)=(Z=5)"]));
    work.succeeds(&format!("set {CHILD} --remove ExitPositions[0]"));
    work.succeeds(&format!("set {CHILD} --remove Wheels[0] --remove Wheels[1]"));
    work.succeeds(&format!("set {CHILD} --remove PassengerWeapons[0]"));
    let wheels = "Wheels=(SVehicleWheel'Garage.Buggy.RFWheel',SVehicleWheel'Garage.Buggy.LFWheel')";
    let lines = ["ExitPositions=((Y=150.000000,Z=5))", wheels, "PassengerWeapons=()"];
    assert_eq!(work.read(CHILD), class("Racer", "Buggy", &lines));
    let child = open(&work, CHILD);
    assert_eq!((child.blueprint().wheel_count(), child.blueprint().vehicle().seats.len()), (2, 1));
    work.succeeds(&format!("set {CHILD} Wheels[1].WheelRadius=30 --add Wheels --add PassengerWeapons"));
    let child = open(&work, CHILD);
    assert_eq!((child.blueprint().wheel_count(), child.blueprint().vehicle().seats.len()), (3, 2));
    assert_eq!(work.read(CAR), BUGGY);
}

#[test]
fn a_list_in_brackets_stays_in_brackets() {
    let work = Workspace::with_fixtures();
    let before = work.read(CRAFT);
    work.succeeds(&format!("set {CRAFT} --add ThrusterOffsets[0] --remove ThrusterOffsets[1]"));
    assert_eq!(work.read(CRAFT), before.replace("(X=80,Y=-60),", "").replace("Y=-60))", "Y=-60),(X=40,Y=60))"));
}

#[test]
fn a_new_seat_has_a_place_of_its_own_up_to_the_games_limit() {
    let work = Workspace::with_fixtures();
    let rider = "PassengerPawns(0)=(AttachBone=\"body\",DrivePos=(X=10,Y=20),DriveAnim=\"sit\") // front";
    work.write(CAR, BUGGY.replace("ONSWheeledCraft", "DHVehicle").replace("Health=240", rider));
    work.succeeds(&format!("set {CAR} --add PassengerWeapons{}", " --add PassengerPawns".repeat(8)));
    let text = work.read(CAR);
    assert!(text.contains("PassengerWeapons(1)=(WeaponPawnClass=Class'Garage.BuggyGunPawn',WeaponBone=\"mount2\")"));
    assert!(
        text.contains("// front\n    PassengerPawns(1)=(AttachBone=\"body\",DrivePos=(X=50,Y=20),DriveAnim=\"sit\")\n")
    );
    let document = open(&work, CAR);
    let seats = &document.blueprint().vehicle().seats;
    assert_eq!(seats.len(), 12);
    for (index, seat) in seats.iter().enumerate() {
        assert!(seats[..index].iter().all(|other| other.position.distance(seat.position) > 0.2));
    }
    for list in ["PassengerPawns", "PassengerWeapons"] {
        assert!(work.is_refused(&format!("set {CAR} --add {list}")).contains("room for 11 passengers"));
    }
}

#[test]
fn a_sixth_gear_is_refused_and_one_that_is_written_is_not_driven() {
    let work = Workspace::with_fixtures();
    for change in ["--add GearRatios", "GearRatios=[-0.4,0.4,0.6,0.8,1.0,1.3]"] {
        assert!(work.is_refused(&format!("set {CAR} {change}")).contains("room for 5, from GearRatios(0) to"));
    }
    let gears = "GearRatios(3)=0.8\nGearRatios(4)=0.9\nGearRatios(5)=1.3\nNumForwardGears=5";
    let document = skidpad::from_text("Buggy.uc", &BUGGY.replace("NumForwardGears=2", gears)).unwrap();
    assert!(says(&document, "never has this element") && says(&document, "read past its end"));
    let drive = after(Drive::on_flat(&document).with_throttle(1.0), 40.0);
    assert_near!(drive.chassis().speed(), 2400.0 * TAU / 60.0 * 0.9 * 0.2 * 25.0 * UU, percent = 1.0);
}

#[test]
fn the_wheels_of_a_stand_in_cannot_be_changed_in_number() {
    let work = Workspace::with_fixtures();
    work.write("a/Mine.uc", class("Mine", "ONSRV", &[]));
    assert!(work.is_refused("set a/Mine.uc --add Wheels").contains("Point at the base game"));
}

#[test]
fn a_shorter_list_can_be_assigned_where_it_is_inherited() {
    let child = edited(fixture("Racer", &[]), &["ExitPositions=[(X: 0, Y: 150, Z: 60)]"]);
    assert!(child.text().ends_with("\tExitPositions=((Y=150.000000,Z=60.000000))\n}\n"), "{}", child.text());
}

#[test]
fn wheels_that_share_a_bone_stand_where_their_offsets_put_them() {
    let offsets = [("a", "-60,Y=40"), ("b", "-60,Y=-40"), ("c", "80,Y=40"), ("d", "80,Y=-40")];
    let text = offsets.iter().fold(BUGGY.to_owned(), |text, (hub, offset)| {
        text.replace(&format!("\"hub_{hub}\""), &format!("body\nBoneOffset=(X={offset})"))
    });
    let all = hubs(&skidpad::from_text("Buggy.uc", &text).unwrap());
    for (hub, (left, ahead)) in all.iter().zip([(-40.0, -70.0), (40.0, -70.0), (-40.0, 70.0), (40.0, 70.0)]) {
        assert_near!(hub.x, left * UU, within = 1e-3);
        assert_near!(hub.z, ahead * UU, within = 1e-3);
    }
}
