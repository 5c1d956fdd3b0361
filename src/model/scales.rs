//! Units and ranges that the native laws share with other engines'.

use super::schema::{Meta, num};

pub(crate) const FREQUENCY: Meta = num("Hz", (0.5, 4.0), (0.01, 200.0));
pub(crate) const DAMPING_RATIO: Meta = num("", (0.0, 1.2), (0.0, 100.0));
pub(crate) const RATE: Meta = num("N/m", (5e3, 150e3), (1.0, 1e9));
pub(crate) const DAMPING: Meta = num("N·s/m", (0.0, 10e3), (0.0, 1e8));
pub(crate) const LENGTH: Meta = num("m", (0.0, 0.6), (0.0, 20.0));
pub(crate) const ENGINE_RPM: Meta = num("rpm", (500.0, 9000.0), (0.0, 1e5));
pub(crate) const TORQUE: Meta = num("N·m", (10.0, 800.0), (0.0, 1e6));
pub(crate) const ENGINE_INERTIA: Meta = num("kg·m²", (0.01, 1.0), (1e-5, 1e4));
pub(crate) const RATIO: Meta = num(":1", (0.5, 6.0), (0.01, 200.0));
pub(crate) const SECONDS: Meta = num("s", (0.0, 1.0), (0.0, 60.0));
