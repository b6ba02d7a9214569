//! Readers that are private to their crates. Their source files are compiled again here, which reaches them.
#![allow(dead_code, unused_imports, reason = "only the reading half of each module is used")]

#[path = "../../crates/stagelight-features/src/atmosphere/moods"]
pub mod ambience {
    mod file;
    mod mood;

    use mood::Mood;
    use stagelight_assets::{Diagnostics, Limits, Located};

    pub fn read(file: &Located, limits: &Limits) -> bool {
        let (mut moods, mut warnings) = (Vec::new(), Diagnostics::default());
        let result = file::read_moods(file, limits, &mut moods, &mut warnings).map_err(|problem| problem.to_string());
        let mut values = moods.iter().flat_map(|(_, mood)| bytemuck::cast_slice::<_, f32>(bytemuck::bytes_of(mood)));
        assert!(values.all(|value| value.is_finite()));
        warnings.to_string().is_empty() && result.is_ok()
    }
}

#[path = "../../crates/stagelight-features/src/lighting/probes"]
pub mod probes {
    mod digest;

    /// A saved bake with its checksum made right, which no mutation would manage.
    pub fn signed(bytes: &[u8]) -> Vec<u8> {
        let body = &bytes[..bytes.len().saturating_sub(8)];
        let words = body.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word));
        [body, &digest::Digest::default().words(words).0.to_le_bytes()].concat()
    }
}

#[path = "../../crates/stagelight-core/src/shader"]
pub mod shader {
    mod condition;
    mod flags;
    mod nesting;
    mod source;
    mod state;

    pub fn read(text: &str) -> bool {
        let module = source::SourceModule::read("input".into(), None, text.into(), &mut Default::default());
        let module = module.inspect(|module| {
            module.syntax().unwrap();
            module.function("main", &Default::default());
        });
        module.map_err(|problem| problem.to_string()).is_ok()
    }
}
