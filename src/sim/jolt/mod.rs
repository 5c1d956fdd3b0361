//! Jolt's laws, quirks included, so that a tune behaves here as it does there.

pub(super) mod drivetrain;
pub(super) mod rolling;
pub(super) mod suspension;
pub(super) mod tyre;

pub(super) use self::suspension::Spring;
