//! A frame's deaths, births and uploads.

use glam::Vec4;
use stagelight_assets::Diagnostic;
use stagelight_core::{CounterId, Flag, Frame, Registry, Setting, SettingId, SharedId};

use super::births::quads_each;
use super::store::Budget;
use super::{Held, Particles, Playing};

/// All that the feature registered.
#[derive(Default)]
pub(super) struct Names {
    pub budget: SettingId,
    pub optimize: SettingId,
    /// The records and the slots.
    pub store: [SharedId; 2],
    /// The styles and the sprites.
    pub styles: [SharedId; 2],
    pub order: SharedId,
    pub clock: SharedId,
    /// Each is set from when it is first needed, and adds to the graph.
    pub uses_effects: Flag,
    pub uses_softness: Flag,
    pub uses_light: Flag,
    pub uses_distortion: Flag,
    pub uses_horde3d: Flag,
    pub live: CounterId,
}

impl Names {
    pub fn register(registry: &mut Registry<'_>) -> Self {
        let about = "The most particles that are alive at once. A trail counts once for each of its segments.";
        Self {
            budget: registry.setting(Setting::number("particle_budget", "250000", 0.0..=1e6, about)),
            optimize: registry.find_setting("optimize").unwrap_or_default(),
            store: ["particle_records", "particle_slots"].map(|name| registry.shared(name)),
            styles: ["particle_styles", "particle_sprites"].map(|name| registry.shared(name)),
            order: registry.shared("particle_order"),
            clock: registry.shared("particle_clock"),
            uses_effects: registry.flag("USES_PARTICLES"),
            uses_softness: registry.flag("USES_SOFT_PARTICLES"),
            uses_light: registry.flag("USES_LIT_PARTICLES"),
            uses_distortion: registry.flag("USES_PARTICLE_DISTORTION"),
            uses_horde3d: registry.flag("USES_HORDE3D_EMITTERS"),
            live: registry.counter("particles.live"),
        }
    }
}

/// The effect that is playing. A play never outlives its effect.
pub(super) fn effect_of<'a>(effects: &'a [Held], playing: &Playing) -> &'a Held {
    &effects[effects.partition_point(|held| held.id < playing.effect)]
}

impl Particles {
    pub(super) fn update(&mut self, frame: &mut Frame) {
        for warning in std::mem::take(&mut self.warnings) {
            frame.report(warning);
        }
        let now = frame.time();
        let before = std::mem::replace(&mut self.time, now);
        self.emitters.sync(&frame.scene, before.min(now), &mut self.store);
        self.styles.update(&mut self.effects, &self.names, frame);
        if self.playing.is_empty() && self.emitters.running.is_empty() {
            return;
        }
        if !self.emitters.running.is_empty() {
            frame.set_flag(self.names.uses_horde3d, true);
        }
        if now < before {
            self.playing.iter_mut().for_each(Playing::rewind);
            for emitter in &mut self.emitters.running {
                emitter.rewind();
            }
        }
        let (living, quads) = self.bury(now);
        let streams = self.playing.iter_mut().flat_map(|playing| &mut playing.streams);
        self.store.tidy(now, living, streams.chain(self.emitters.running.iter_mut().map(|one| &mut one.stream)));

        let most = frame.settings.number(self.names.budget).unwrap_or_default() as usize;
        let mut budget = Budget { quads: most.saturating_sub(quads), attempts: 16 * most + 1024, exceeded: false };
        let older = self.store.records.len();
        for playing in &mut self.playing {
            playing.update(effect_of(&self.effects, playing), &frame.scene, now, &mut self.store, &mut budget);
        }
        for emitter in &mut self.emitters.running {
            emitter.update(&frame.scene, now, &mut self.store, &mut budget);
        }
        self.remove_where(|playing| playing.finished);
        if budget.exceeded && self.warned_of != Some(most) {
            self.warned_of = Some(most);
            let message = format!("more than {most} particles were asked for, so some were not born");
            frame.report(Diagnostic::warning("particle-budget", message).help("raise the setting particle_budget"));
        }
        frame.count(self.names.live, Some((living + self.store.records.len() - older) as u64));
        self.store.upload(frame, self.names.store);
        frame.write_uniform(self.names.clock, &Vec4::splat(self.store.clock(now)));
    }

    /// Forgets the dead, and returns how many particles and quads are left.
    fn bury(&mut self, now: f64) -> (usize, usize) {
        let (clock, mut living, mut quads) = (self.store.clock(now), 0, 0);
        for playing in &mut self.playing {
            let emitters = &effect_of(&self.effects, playing).effect.emitters;
            for (stream, emitter) in playing.streams.iter_mut().zip(emitters) {
                stream.bury(clock);
                (living, quads) = (living + stream.live.len(), quads + stream.live.len() * quads_each(emitter));
            }
        }
        for emitter in &mut self.emitters.running {
            emitter.stream.bury(clock);
            (living, quads) = (living + emitter.stream.live.len(), quads + emitter.stream.live.len());
        }
        (living, quads)
    }
}
