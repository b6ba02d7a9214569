//! Particle effects, and Horde3D's emitters.
//!
//! A particle's motion is a closed formula of its age, which the vertex shader evaluates. The CPU writes a particle
//! once, at its birth, and lists the living ones for each view.

mod arrange;
mod births;
mod horde3d;
mod interleave;
mod passes;
mod play;
mod playing;
mod sprites;
mod store;
mod styles;
mod update;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

pub use play::Play;
use playing::Playing;
pub use stagelight_assets::particles::{Blend, Burst, Effect, Emitter, Facing, Flipbook, Shape, Span, Sprite};
use stagelight_assets::pipeline::Command;
use stagelight_assets::{Diagnostic, Diagnostics};
use stagelight_core::{Error, Feature, Frame, Lowering, Registry, Renderer};
use stagelight_scene::{Scene, SceneError};

use crate::common::hook_points::REVEALED;

/// An effect that [`Particles`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EffectId(u64);

/// One playing of an effect. It names nothing once its last particle has died.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PlayId(u64);

/// Rises for the whole process, so lists stay sorted and another renderer's handle is refused.
fn next_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

struct Held {
    id: EffectId,
    effect: Effect,
    /// The index of its first emitter's style.
    first_style: u32,
}

/// Plays particle effects, and draws them all in one draw at the command `DrawParticles`.
/// It also draws Horde3D's emitters, at the `DrawGeometry` that selects their material.
#[derive(Default)]
pub struct Particles {
    /// Both are sorted by id.
    effects: Vec<Held>,
    playing: Vec<Playing>,
    /// The storage of finished plays, for new ones.
    spare: Vec<Vec<store::Stream>>,
    played: u64,
    /// The scene's time at the last frame.
    time: f64,
    store: store::Store,
    styles: styles::Styles,
    emitters: horde3d::Emitters,
    arrangement: arrange::Arrangement,
    names: update::Names,
    warnings: Diagnostics,
    /// The budget that was last reported as too small.
    warned_of: Option<usize>,
}

impl Particles {
    /// Reads an effect file, by its own path or by a content path, and adds it to the renderer's `Particles`.
    /// The same path gives the same effect again. [`Renderer::reload`] keeps it up to date.
    pub fn load(renderer: &mut Renderer, path: impl AsRef<Path>) -> Result<EffectId, Error> {
        let name = path.as_ref().to_string_lossy();
        let mut held = renderer.feature::<Self>()?.effects.iter();
        if let Some(known) = held.find(|held| held.effect.origin.as_deref() == Some(&name)) {
            return Ok(known.id);
        }
        let mut warnings = Diagnostics::default();
        let effect = Effect::read(renderer.content(), &path, &mut warnings)?;
        let particles = renderer.feature_mut::<Self>()?;
        particles.warnings.extend(warnings);
        particles.add_effect(effect)
    }

    /// Adds an effect, to be played any number of times.
    pub fn add_effect(&mut self, effect: Effect) -> Result<EffectId, Error> {
        effect.validate()?;
        let id = EffectId(next_id());
        self.effects.push(Held { id, effect, first_style: 0 });
        self.styles.outdate();
        Ok(id)
    }

    /// An effect's data.
    pub fn effect(&self, id: EffectId) -> Result<&Effect, SceneError> {
        Ok(&self.effects[self.effect_index(id)?].effect)
    }

    /// Gives an effect new data. Wherever it is playing, it goes on as if it had always had them.
    pub fn replace_effect(&mut self, id: EffectId, effect: Effect) -> Result<(), Error> {
        let index = self.effect_index(id)?;
        effect.validate()?;
        self.playing.iter_mut().filter(|playing| playing.effect == id).for_each(Playing::rewind);
        self.effects[index].effect = effect;
        self.styles.outdate();
        Ok(())
    }

    /// Removes an effect, with its particles.
    pub fn remove_effect(&mut self, id: EffectId) -> Result<(), SceneError> {
        self.effects.remove(self.effect_index(id)?);
        self.remove_where(|playing| playing.effect == id);
        self.styles.outdate();
        Ok(())
    }

    /// Starts an effect. One that ends by itself needs no more care, and the handle can be dropped.
    pub fn play(&mut self, scene: &Scene, effect: EffectId, play: Play) -> Result<PlayId, SceneError> {
        self.effect_index(effect)?;
        play.check()?;
        play.node.map(|node| scene.is_visible(node)).transpose()?;
        let crowded = || SceneError::Invalid(format!("{} effects are playing already; stop some", store::MOST_SLOTS));
        let (id, slot) = (PlayId(next_id()), self.store.take_slot().ok_or_else(crowded)?);
        let play = play.starting_at(play.start.unwrap_or(scene.time())).seed(play.seed.unwrap_or(self.played));
        self.playing.push(Playing::new(id, effect, play, slot, self.spare.pop().unwrap_or_default()));
        self.played += 1;
        Ok(id)
    }

    /// Moves, turns, scales or tints a playing effect. Its next particles are born along the way to its new place.
    pub fn edit(&mut self, id: PlayId, edit: impl FnOnce(&mut Play)) -> Result<(), SceneError> {
        let index = self.playing_index(id).ok_or(SceneError::StaleHandle("playing effect"))?;
        let before = self.playing[index].play;
        let mut play = before;
        edit(&mut play);
        play.check()?;
        self.playing[index].play = Play { start: play.start.or(before.start), seed: play.seed.or(before.seed), ..play };
        Ok(())
    }

    /// Ends the births of an effect, if it is still playing. Its particles live out their lives.
    pub fn stop(&mut self, id: PlayId) {
        if let Some(index) = self.playing_index(id) {
            self.playing[index].stop(self.time);
        }
    }

    /// Removes an effect's particles at once, if it is still playing.
    pub fn remove(&mut self, id: PlayId) {
        self.remove_where(|playing| playing.id == id);
    }

    /// Removes everything that is playing, and starts the default seeds again. The effects stay.
    pub fn clear(&mut self) {
        self.remove_where(|_| true);
        self.played = 0;
    }

    /// Whether an effect has particles, or has more to emit.
    pub fn is_playing(&self, id: PlayId) -> bool {
        self.playing_index(id).is_some()
    }

    fn effect_index(&self, id: EffectId) -> Result<usize, SceneError> {
        self.effects.binary_search_by_key(&id, |held| held.id).map_err(|_| SceneError::StaleHandle("effect"))
    }

    fn playing_index(&self, id: PlayId) -> Option<usize> {
        self.playing.binary_search_by_key(&id, |playing| playing.id).ok()
    }

    fn remove_where(&mut self, matches: impl Fn(&Playing) -> bool) {
        for playing in self.playing.extract_if(.., |playing| matches(playing)) {
            self.store.free_slot(playing.slot);
            self.spare.push(playing.streams);
        }
    }
}

impl Feature for Particles {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "particles", "particle_data", "horde3d_particle");
        registry.replace_shader("shaders/particle.shader", "shaders/stagelight/horde3d_particle.wesl");
        registry.hook_point(&REVEALED);
        crate::shading::in_air::register(registry);
        registry.command("DrawParticles", &[]);
        registry.command("DrawGeometry", &[]);
        self.names = update::Names::register(registry);
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        passes::lower(&self.names, command, lowering)
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        if !self.playing.is_empty() {
            frame.needs_command("DrawParticles", "particle effects");
        }
        self.update(frame);
    }

    fn begin_view(&mut self, _: &mut Frame) {
        self.arrangement.is_current = false;
    }

    fn forget_gpu(&mut self) {
        self.store.forget_gpu();
        self.styles = styles::Styles::default();
        self.styles.outdate();
        self.arrangement = arrange::Arrangement::default();
    }

    fn files(&self) -> Vec<PathBuf> {
        self.effects.iter().flat_map(|held| &held.effect.sources).cloned().collect()
    }

    fn reload(&mut self, changed: &[PathBuf], frame: &mut Frame) -> Result<(), Diagnostics> {
        let touched = self.effects.iter().filter(|held| held.effect.sources.iter().any(|file| changed.contains(file)));
        let touched: Vec<_> = touched.filter_map(|held| Some((held.id, held.effect.origin.clone()?))).collect();
        let mut errors = Diagnostics::default();
        for (id, origin) in touched {
            let effect = Effect::read(frame.content(), origin, &mut self.warnings).map_err(Error::Input);
            if let Err(Error::Input(problems)) = effect.and_then(|effect| self.replace_effect(id, effect)) {
                errors.extend(problems);
            }
        }
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }
}
