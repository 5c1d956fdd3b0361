//! Trigonometry by short series where the angle is small, as it is in nearly every step. It is as exact as f32 allows.

use glam::{Quat, Vec3A};

/// Up to this, the first term that each series leaves out is below f32's rounding.
const SMALL: f32 = 0.2;

#[inline]
pub(crate) fn sin_cos(angle: f32) -> (f32, f32) {
    if angle.abs() > SMALL {
        return angle.sin_cos();
    }
    let (ratio, cosine) = series(angle * angle);
    (angle * ratio, cosine)
}

/// The rotation about this vector by its length.
#[inline]
pub(crate) fn rotation(turn: Vec3A) -> Quat {
    let square = turn.length_squared() / 4.0;
    if square > SMALL * SMALL {
        return Quat::from_scaled_axis(turn.into());
    }
    let (ratio, cosine) = series(square);
    Quat::from_vec4((turn * (ratio / 2.0)).extend(cosine))
}

/// The sine over the angle, and the cosine, from the angle's square.
#[inline]
fn series(square: f32) -> (f32, f32) {
    let ratio = 1.0 + square * (-1.0 / 6.0 + square * (1.0 / 120.0));
    (ratio, 1.0 + square * (-0.5 + square * (1.0 / 24.0 - square * (1.0 / 720.0))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_are_within_rounding_of_double_precision() {
        for x in (-300..=300).map(|step| step as f32 / 1000.0) {
            let exact = f64::from(x);
            let (sine, cosine) = sin_cos(x);
            let turn = rotation(Vec3A::Y * (2.0 * x));
            let pairs = [(sine, exact.sin()), (cosine, exact.cos()), (turn.y, exact.sin()), (turn.w, exact.cos())];
            for (quick, exact) in pairs {
                assert!((f64::from(quick) - exact).abs() <= 2e-7 * exact.abs(), "{quick} for {exact}");
            }
        }
    }
}
