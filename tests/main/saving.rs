//! Saves that go wrong. A limit on the size of a file stands for a full disk, and kills the program as it writes.
#![cfg(unix)]

use std::{
    fs,
    os::unix::{fs::symlink, process::ExitStatusExt},
    path::{Path, PathBuf},
    process::{Command, Output},
};

use crate::support::skidpad_in;

const SCRIPT: &str = "vehicles/mule.vscript";
const DEFINITION: &str = "def/vehicles/mule.def";
const EDIT: [&str; 4] = ["set", SCRIPT, "wheel[2].suspensionKCompress=12000", "entityDef.steering_angle=25"];

/// A vehicle whose edit touches a short script, then a long companion.
struct Game {
    folder: tempfile::TempDir,
    before: [Vec<u8>; 2],
}

impl Game {
    fn new() -> Self {
        let (folder, fixtures) = (tempfile::tempdir().unwrap(), Path::new("tests/fixtures/etqw/base"));
        for name in [SCRIPT, DEFINITION, "def/vehicles/common.def", "templates/scrap.template"] {
            let (file, mut text) = (folder.path().join(name), fs::read_to_string(fixtures.join(name)).unwrap());
            if name == DEFINITION {
                text += &"// Notes that make it long.\n".repeat(4000);
            }
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        let before = [SCRIPT, DEFINITION].map(|name| fs::read(folder.path().join(name)).unwrap());
        Self { folder, before }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Which of the two files differ from what they were.
    fn changed(&self) -> [bool; 2] {
        [0, 1].map(|index| fs::read(self.file([SCRIPT, DEFINITION][index])).unwrap() != self.before[index])
    }

    /// Makes the edit with room for the script and not for its companion, after the shell's `preamble`.
    fn edit_without_room(&self, preamble: &str) -> Output {
        let script = format!("{preamble} ulimit -c 0; ulimit -f 32; exec \"$0\" \"$@\"");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_skidpad")]).args(EDIT);
        shell.current_dir(self.folder.path()).output().unwrap()
    }
}

#[test]
fn a_full_disk_leaves_every_file_as_it_was_and_no_drafts() {
    let game = Game::new();
    let output = game.edit_without_room("trap '' XFSZ;");
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("mule.def") && message.contains("cannot save it"));
    assert_eq!(game.changed(), [false, false]);
    assert_eq!(["vehicles", "def/vehicles"].map(|folder| game.file(folder).read_dir().unwrap().count()), [1, 2]);
}

#[test]
fn a_kill_while_writing_leaves_every_file_as_it_was_and_the_next_save_works() {
    let game = Game::new();
    assert!(game.edit_without_room("").status.signal().is_some());
    assert_eq!(skidpad_in(game.folder.path(), &["check", SCRIPT]).status, 0);
    assert_eq!(game.changed(), [false, false]);
    assert_eq!(skidpad_in(game.folder.path(), &EDIT).status, 0);
    assert_eq!(game.changed(), [true, true]);
    // The script and its sidecar, and the two definitions.
    assert_eq!(["vehicles", "def/vehicles"].map(|folder| game.file(folder).read_dir().unwrap().count()), [2, 2]);
}

#[test]
fn a_read_only_companion_stops_the_whole_save() {
    let game = Game::new();
    let mut permissions = fs::metadata(game.file(DEFINITION)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(game.file(DEFINITION), permissions).unwrap();
    let ran = skidpad_in(game.folder.path(), &EDIT);
    assert!(ran.status == 1 && ran.err.contains("mule.def") && ran.err.contains("read-only"), "{}", ran.err);
    assert_eq!(game.changed(), [false, false]);
}

#[test]
fn a_link_to_a_file_that_is_yet_to_be_made_is_followed_and_one_that_loops_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let [link, looping] = ["link.ron", "loop.ron"].map(|name| folder.path().join(name));
    symlink("car.ron", &link).unwrap();
    symlink("loop.ron", &looping).unwrap();
    let mut sedan = skidpad::open("sedan").unwrap();
    sedan.save_as(&link).unwrap();
    assert!(link.is_symlink() && fs::read_to_string(folder.path().join("car.ron")).unwrap() == sedan.text());
    assert!(sedan.save_as(&looping).unwrap_err().to_string().contains("leads back to itself") && looping.is_symlink());
}
