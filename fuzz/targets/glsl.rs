#![no_main]

libfuzzer_sys::fuzz_target!(
    // libFuzzer's hook would abort on naga's assertions, which the reader catches and reports. Any other panic still
    // unwinds to libFuzzer, and fails.
    init: drop(std::panic::take_hook()),
    |bytes: &[u8]| {
        stagelight_fuzz::glsl(bytes);
    }
);
