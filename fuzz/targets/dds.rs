#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    stagelight_fuzz::dds(bytes);
});
