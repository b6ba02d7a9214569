//! Every effect's pictures in one texture, so that all particles are one draw.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec4};
use stagelight_assets::TextureData;
use stagelight_core::{Frame, Resource};

use super::Sprite;
use crate::common::atlas::Atlas;

/// Of a built-in sprite.
const SIDE: u32 = 112;
/// A larger image is halved until it fits.
const LARGEST: u32 = 2048;

pub(super) struct Sprites {
    /// By index into `known`.
    atlas: Atlas<usize>,
    known: Vec<Sprite>,
}

impl Default for Sprites {
    fn default() -> Self {
        Self { atlas: Atlas::of_images("particle sprites"), known: Vec::new() }
    }
}

fn is_same(a: &Sprite, b: &Sprite) -> bool {
    matches!((a, b), (Sprite::Image(a), Sprite::Image(b)) if Arc::ptr_eq(a, b)) || a == b
}

impl Sprites {
    pub fn resource(&self) -> Option<Resource> {
        self.atlas.resource()
    }

    /// Each sprite's corner and size in texels, or `None` if there is no room for it.
    pub fn place(&mut self, frame: &Frame, sprites: &[&Sprite]) -> Vec<Option<Vec4>> {
        if self.known.iter().any(|known| !sprites.iter().any(|sprite| is_same(known, sprite))) {
            *self = Self::default();
        }
        self.atlas.begin(frame);
        loop {
            let regions = sprites.iter().map(|sprite| self.region(frame, sprite)).collect();
            if !self.atlas.make_room(frame) {
                return regions;
            }
        }
    }

    fn region(&mut self, frame: &Frame, sprite: &Sprite) -> Option<Vec4> {
        let key = self.known.iter().position(|known| is_same(known, sprite)).unwrap_or_else(|| {
            self.known.push(sprite.clone());
            self.known.len() - 1
        });
        let cell = self.atlas.get(&key).or_else(|| match sprite {
            Sprite::Image(image) if image.width.max(image.height) > LARGEST => {
                self.atlas.insert_image(frame, key, &reduced(image))
            }
            Sprite::Image(image) => self.atlas.insert_image(frame, key, image),
            built_in => self.atlas.insert(frame, key, UVec2::splat(SIDE), |at| {
                let (shade, alpha) = texel(built_in, (at.as_vec2() + 0.5) / SIDE as f32 * 2.0 - 1.0);
                Vec3::splat(shade).extend(1.0) * alpha.min(1.0)
            }),
        })?;
        Some(Vec4::from((cell.corner, cell.size)))
    }
}

fn reduced(image: &TextureData) -> TextureData {
    let mut image = image.decompressed();
    image.levels.truncate(1);
    image = image.with_mips(true);
    while image.width.max(image.height) > LARGEST && image.levels.len() > 1 {
        image.levels.remove(0);
        (image.width, image.height) = ((image.width / 2).max(1), (image.height / 2).max(1));
    }
    image
}

/// The light and the alpha at a point from -1 to 1, with y down.
fn texel(sprite: &Sprite, point: Vec2) -> (f32, f32) {
    let radius = point.length();
    let window = ease(1.0, 0.6, radius);
    let bell = |distance: f32, width: f32| (-(distance / width).powi(2)).exp();
    match sprite {
        Sprite::Disc => (1.0, ease(0.98, 0.9, radius)),
        Sprite::Ring => {
            let width = if radius > 0.85 { 0.05 } else { 0.1 };
            (1.0, bell(radius - 0.85, width))
        }
        Sprite::Star => {
            let ray = |along: f32, across: f32| (1.0 - along.abs()).powi(2) * bell(across, 0.07);
            (1.0, ray(point.x, point.y).max(ray(point.y, point.x)) + bell(radius, 0.25) * 0.7)
        }
        Sprite::Smoke => {
            let lumps = noise(point * 2.3 + 5.0) * 0.57 + noise(point * 4.7 + 9.0) * 0.29 + noise(point * 9.9) * 0.14;
            ((0.55 + 0.55 * lumps).min(1.0), ease(0.95, 0.1, radius + (0.5 - lumps) * 0.8) * window)
        }
        Sprite::Square => (1.0, 1.0),
        _ => (1.0, bell(radius, 0.45) * window),
    }
}

/// 0 at `from` and 1 at `to`, with no slope at either.
fn ease(from: f32, to: f32, at: f32) -> f32 {
    let share = ((at - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Smooth value noise from 0 to 1.
fn noise(point: Vec2) -> f32 {
    let (cell, share) = (point.floor().as_ivec2(), (point - point.floor()).map(|part| ease(0.0, 1.0, part)));
    let value = |x: i32, y: i32| super::births::dice(0, (cell.x + x) as u64, (cell.y + y) as u64).f32();
    let line = |y: i32| value(0, y) * (1.0 - share.x) + value(1, y) * share.x;
    line(0) * (1.0 - share.y) + line(1) * share.y
}
