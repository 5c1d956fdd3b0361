//! The most blocks that the game takes.

use super::{
    keys::{COMPONENTS, TRACK_JOINTS},
    values::Block,
};
use crate::model::{Path, Problem};

/// A limit that a vehicle is beyond.
pub(super) struct Excess {
    /// The block or the key that is one too many.
    path: Path,
    what: &'static str,
    count: usize,
    most: usize,
}

impl Excess {
    pub fn is_worse_than(&self, before: &[Self]) -> bool {
        let is_known = |old: &Self| old.what == self.what && old.path == self.path && old.count >= self.count;
        !before.iter().any(is_known)
    }

    pub fn limit(&self) -> String {
        format!("the game takes at most {} {}", self.most, self.what)
    }

    pub fn warning(self) -> Problem {
        Problem::warning(format!("{}, and this has {}", self.limit(), self.count)).at(self.path)
    }
}

pub(super) fn excesses(root: Block) -> Vec<Excess> {
    let blocks = |within: Block, path: &Path, kind: &str| -> Vec<Path> {
        (0..within.all(kind).count()).map(|index| path.key(kind).index(index)).collect()
    };
    let top = |kind: &str| blocks(root, &Path::ROOT, kind);
    let in_seats =
        |kind| root.all("positionDef").zip(top("positionDef")).map(move |(seat, path)| blocks(seat, &path, kind));
    let components = COMPONENTS.iter().filter(|kind| kind.0 != "mass").flat_map(|kind| top(kind.0));
    let wheels = root.mounts().into_iter().filter(|mount| !mount.block.flag("noPhysics")).map(|mount| mount.path);
    let mut limits = vec![
        (32, "components besides masses", components.collect()),
        // It drops the contacts beyond these, so the other wheels would carry nothing.
        (16, "wheels and legs on the ground", wheels.chain(top("suspension")).collect()),
        (8, "seats", top("positionDef")),
        (8, "exits", top("exitDef")),
        (8, "engine sounds", top("engineSoundDef")),
        (8, "weapons", in_seats("weapon").flatten().collect()),
    ];
    limits.extend(in_seats("view").map(|views| (4, "views in a seat", views)));
    limits.extend(in_seats("ik").map(|systems| (4, "ik blocks in a seat", systems)));
    let excess = |(most, what, all): (usize, _, Vec<Path>)| {
        Some(Excess { path: all.get(most)?.clone(), what, count: all.len(), most })
    };
    let mut all: Vec<_> = limits.into_iter().filter_map(excess).collect();
    for (track, path) in root.all("track").zip(top("track")) {
        let count = track.number("num_true_wheels") as usize;
        let most = TRACK_JOINTS.len();
        all.extend((count > most).then(|| Excess {
            path: path.key("num_true_wheels"),
            what: "wheels in a track",
            count,
            most,
        }));
    }
    all
}
