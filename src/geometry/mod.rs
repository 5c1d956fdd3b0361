//! Meshes, models and routes, with no graphics device in sight.

mod gltf;
#[cfg(feature = "editor")]
pub(crate) mod mesh;
mod route;
pub(crate) mod scene;

pub(crate) use self::route::Route;
