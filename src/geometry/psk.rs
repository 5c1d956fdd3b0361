//! Scaffold.
use super::scene::Scene;

pub(crate) fn read(_: &[u8]) -> Result<Scene, String> {
    todo!()
}
