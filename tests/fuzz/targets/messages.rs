//! Each line is a message on a page's socket.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| orbium::converse(text.lines()));
