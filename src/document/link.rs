//! What a format says of tuning its vehicle in a running game.

use glam::Quat;
use serde_json::Value;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Link {
    /// `None` until the add-on is installed.
    pub door: Option<Door>,
    /// Which vehicle it is, and all its values, as the game is told them.
    pub tune: Value,
    /// Takes the game's body axes to ours.
    pub ours_from_game: Quat,
    /// The sign of an engine force that drives it toward its nose.
    pub forward_sign: f32,
}

/// Where on this machine the add-on listens, and the word that it asks for.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Door {
    pub port: u16,
    pub token: String,
}
