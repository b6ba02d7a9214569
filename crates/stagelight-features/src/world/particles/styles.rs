//! What all the particles of one emitter have in common, as rows for the shader.

use std::ops::{Add, Mul};

use glam::{Vec3, Vec4};
use stagelight_assets::Diagnostic;
use stagelight_core::{Frame, Table};

use super::sprites::Sprites;
use super::store::pack;
use super::update::Names;
use super::{Blend, Emitter, Facing, Held};

/// A curve is sampled at this many even steps, and at its end. `stagelight::particle_data` has the same number.
const CURVE_STEPS: usize = 64;

pub(super) struct Styles {
    outdated: bool,
    gamma_space: bool,
    sprites: Sprites,
    table: Table,
}

impl Default for Styles {
    fn default() -> Self {
        Self { outdated: false, gamma_space: false, sprites: Sprites::default(), table: Table::new("particle styles") }
    }
}

impl Styles {
    pub fn outdate(&mut self) {
        self.outdated = true;
    }

    pub fn update(&mut self, effects: &mut [Held], names: &Names, frame: &mut Frame) {
        if effects.is_empty() || (!self.outdated && self.gamma_space == frame.scene.gamma_space()) {
            return;
        }
        (self.outdated, self.gamma_space) = (false, frame.scene.gamma_space());
        let emitters = || effects.iter().flat_map(|held| &held.effect.emitters);
        let regions = self.sprites.place(frame, &emitters().map(|emitter| &emitter.sprite).collect::<Vec<_>>());
        let mut rows = Vec::new();
        for (emitter, region) in emitters().zip(regions) {
            if region.is_none() {
                let message = "the effects' images do not all fit in one texture, so some particles are not drawn";
                frame.report(Diagnostic::warning("atlas-full", message).help("use fewer or smaller images"));
            }
            write(emitter, region, &mut rows);
            frame.set_flag(names.uses_effects, true);
            if emitter.lit {
                frame.set_flag(names.uses_light, true);
            }
            if emitter.softness > 0.0 {
                frame.set_flag(names.uses_softness, true);
            }
            if matches!(emitter.blend, Blend::Heat(_) | Blend::Shock(_)) {
                frame.set_flag(names.uses_distortion, true);
            }
        }
        self.table.upload(&frame.gpu, &rows);
        frame.share(names.styles[0], self.table.resource());
        frame.share(names.styles[1], self.sprites.resource());
        effects.iter_mut().fold(0, |first, held| {
            held.first_style = first;
            first + held.effect.emitters.len() as u32
        });
    }
}

/// The rows that `stagelight::particles` reads, and then the curves. `region` is the sprite's corner and size in texels.
fn write(emitter: &Emitter, region: Option<Vec4>, rows: &mut Vec<[u32; 4]>) {
    let (facing, seconds, segments) = match emitter.facing {
        Facing::Stretched(seconds) => (1.0, seconds, 1),
        Facing::Ground => (2.0, 0.0, 1),
        Facing::Upright => (3.0, 0.0, 1),
        Facing::Trail { seconds, segments } => (4.0, seconds, segments),
        Facing::Ribbon => (5.0, 0.0, 1),
        _ => (0.0, 0.0, 1),
    };
    let (cover, heat, shock) = match emitter.blend {
        Blend::Alpha => (1.0 - emitter.glow, 0.0, 0.0),
        Blend::Heat(metres) => (0.0, metres, 0.0),
        Blend::Shock(metres) => (0.0, 0.0, metres),
        _ => (0.0, 0.0, 0.0),
    };
    let (book, shown) = (emitter.flipbook, f32::from(region.is_some()));
    let switches = [emitter.follow, emitter.fog, book.random_start, emitter.lit, emitter.outdoors];
    let switches = switches.into_iter().rev().fold(0, |bits, on| bits << 1 | u8::from(on));
    let values = [
        emitter.acceleration.extend(emitter.drag),
        Vec4::new(emitter.turbulence, emitter.frequency, emitter.swirl.to_radians(), emitter.pull),
        region.unwrap_or_default(),
        Vec4::new(book.columns as f32, book.rows as f32, book.frames as f32, book.fps.unwrap_or(-1.0)),
        Vec4::new(facing + f32::from(switches << 3), seconds, segments as f32, emitter.aspect),
        Vec4::new(cover, emitter.softness, heat, shock),
    ];
    rows.extend(values.map(bytemuck::cast::<_, [u32; 4]>));
    rows.extend((0..=CURVE_STEPS).map(|step| {
        let at = step as f32 / CURVE_STEPS as f32;
        let color = sample(&emitter.color_over_life, at, Vec3::ONE);
        let [red_green, blue_alpha] = pack(color.extend(sample(&emitter.alpha_over_life, at, 1.0)));
        [red_green, blue_alpha, (sample(&emitter.size_over_life, at, 1.0) * shown).to_bits(), 0]
    }));
}

fn sample<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(curve: &[(f32, T)], at: f32, neutral: T) -> T {
    let (before, after) = curve.split_at(curve.partition_point(|(time, _)| *time <= at));
    match (before.last(), after.first()) {
        (Some(&(start, from)), Some(&(end, to))) => {
            let share = (at - start) / (end - start);
            from * (1.0 - share) + to * share
        }
        (last, first) => last.or(first).map_or(neutral, |(_, value)| *value),
    }
}
