//! Unreal Engine 2's files and laws.
