//! The game that docs/tutorial.md builds, in a page. `page/main.js` gives it a canvas, its keys and its frames.

#[path = "../../../crates/stagelight/examples/tutorial/game.rs"]
mod game;
#[path = "../../../crates/stagelight/examples/tutorial/ripple.rs"]
mod ripple;

use std::sync::Arc;

use stagelight::{Downloads, Renderer, Surface, glam::Vec3};
use wasm_bindgen::prelude::*;

/// The game on a canvas.
#[wasm_bindgen]
pub struct Coins {
    game: game::Game,
    renderer: Renderer,
    surface: Surface,
}

#[wasm_bindgen]
impl Coins {
    /// Opens a device, and fetches `look/` from beside the page.
    pub async fn open(canvas: web_sys::HtmlCanvasElement) -> Result<Coins, JsError> {
        let surface = Surface::on_canvas(&canvas, Default::default()).await?;
        let mut renderer = stagelight::renderer(surface.gpu().clone());
        renderer.edit_content(|content| content.set_source(Arc::new(Downloads::fetching("."))));
        renderer.add_feature(ripple::Ripple::default());
        let pipeline = renderer.when_fetched(|renderer| renderer.load_pipeline("look/game.pipeline.xml")).await?;
        renderer.set_default_pipeline(pipeline)?;
        Ok(Self { game: game::Game::new(renderer.scene_mut())?, renderer, surface })
    }

    /// Rolls the ball this way from now on.
    pub fn steer(&mut self, x: f32, z: f32) {
        self.game.heading = Vec3::new(x, 0.0, z);
    }

    /// Moves on, and draws at a size in the device's pixels.
    pub async fn frame(&mut self, seconds: f32, width: u32, height: u32) -> Result<(), JsError> {
        self.surface.recover_async(&mut self.renderer).await?;
        self.game.update(&mut self.renderer, seconds.min(0.1))?;
        self.surface.draw(&mut self.renderer, self.game.camera, [width, height])?;
        Ok(())
    }
}
