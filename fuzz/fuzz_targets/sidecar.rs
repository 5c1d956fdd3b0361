#![no_main]
skidpad_fuzz::target!();
