//! The vehicles that come with Skidpad.

macro_rules! presets {
    ($($file:literal),* $(,)?) => {
        /// Each preset's file name and text, in the garage's order.
        const FILES: &[(&str, &str)] = &[$(($file, include_str!(concat!("../../presets/", $file)))),*];
    };
}

presets! {
    "sedan.ron", "hatchback.ron", "sports.ron", "rally.ron", "offroader.ron", "van.ron", "kart.ron", "arcade.ron",
    "drift.ron", "caravan.ron", "lorry.ron", "jolt.json", "tank.ron", "six-wheeler.ron", "monster-truck.ron", "motorcycle.ron", "boat.ron",
    "amphibian.ron", "helicopter.ron", "vtol.ron", "hover-tank.ron",
}

fn stem(file: &str) -> &str {
    file.split('.').next().unwrap_or(file)
}

/// The names of the presets, which [`open`](super::open) takes in place of a path.
pub fn preset_names() -> impl Iterator<Item = &'static str> + Clone {
    FILES.iter().map(|(file, _)| stem(file))
}

pub(super) fn find(name: &str) -> Option<(&'static str, &'static str)> {
    FILES.iter().copied().find(|(file, _)| stem(file) == name)
}
