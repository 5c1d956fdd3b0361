//! Tests of the public interface and the program, in one binary so that it is linked once.

mod allocation;
mod command_line;
mod copies;
mod craft;
mod cry;
mod damage;
mod documents;
mod etqw;
mod every_format;
mod faults;
mod jolt;
mod library;
mod limits;
mod mechanics;
mod metrics;
mod odd_files;
mod outputs;
mod own_world;
mod real_car;
mod robustness;
mod saving;
mod studies;
mod support;
mod traffic;
mod typing;
mod unreal;
