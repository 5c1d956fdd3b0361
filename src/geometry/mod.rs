//! Meshes, models and routes, with no graphics device in sight.

mod gltf;
mod islands;
pub(crate) mod loading;
pub(crate) mod md5;
#[cfg(feature = "editor")]
pub(crate) mod mesh;
pub(crate) mod psk;
mod route;
pub(crate) mod scene;

pub(crate) use self::route::Route;
