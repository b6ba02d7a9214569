//! What core promises every effect: bindings, open types, frame resources, and a route through each pipeline.

mod bindings;
mod every_effect;
mod frame_resources;
mod layering;
mod open_types;
mod presets;
mod scaling;

use stagelight::extend::{Feature, Registry};

use crate::stage::*;

/// A feature that only registers.
pub struct Registers(pub fn(&mut Registry<'_>));

impl Feature for Registers {
    fn register(&mut self, registry: &mut Registry<'_>) {
        (self.0)(registry);
    }
}

/// A stock pipeline with these commands before its tone mapping.
fn with_stage(stock: &str, commands: &str) -> String {
    format!(
        r#"<Pipeline><CommandQueue>
          <Include source="stagelight/{stock}.pipeline.xml" until="Tonemap" />
          <Stage id="Own"><SwitchTarget target="SCENE" />{commands}</Stage>
          <Include source="stagelight/{stock}.pipeline.xml" from="Tonemap" />
        </CommandQueue></Pipeline>"#
    )
}

/// Draws a frame, and returns its problems.
fn problems(stage: &mut Stage) -> Vec<stagelight::Diagnostic> {
    stage.renderer.snapshot(stage.camera, stage.size).unwrap();
    stage.renderer.take_diagnostics().into_iter().collect()
}
