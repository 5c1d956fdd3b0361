//! Meshes and routes, with no graphics device in sight.

#[cfg(feature = "editor")]
pub(crate) mod mesh;
mod route;

pub(crate) use self::route::Route;
