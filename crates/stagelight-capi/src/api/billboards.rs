//! Sprites and text in the world.

use stagelight::features::billboards::{Alignment, Billboard, Billboards};
use stagelight::features::overlay::{Anchor, Picture, Rect};
use stagelight::glam::{Quat, Vec4};

use self::sl_alignment::*;
use super::prelude::*;
use super::text::sl_text_desc;
use crate::host::Host;

/// The way that a billboard is turned.
#[derive(Clone, Copy, CheckedBitPattern, NoUninit)]
#[repr(u32)]
pub enum sl_alignment {
    /// It lies in the screen's plane.
    SL_ALIGN_SCREEN = 0,
    /// It turns about the vertical only.
    SL_ALIGN_UPRIGHT = 1,
    /// It faces +Z, turned by `rotation` and then by its node.
    SL_ALIGN_FIXED = 2,
}

/// An image or, if it has no texture, a text.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_billboard_desc {
    struct_size: u32,
    /// `SL_ALIGN_SCREEN`.
    alignment: Choice<sl_alignment>,
    /// The node that it follows, and is hidden and destroyed with; 0.
    node: sl_node,
    /// Its image; 0.
    texture: sl_texture,
    /// What it says.
    text: Text,
    /// How that looks, or NULL for bold and outlined.
    style: In<sl_text_desc>,
    /// The texels of a sprite sheet to show; an empty rectangle for all.
    region: sl_rect,
    /// In the node's space, or in the world.
    position: sl_vec3,
    /// For `SL_ALIGN_FIXED`.
    rotation: sl_quat,
    /// An image's width and height, or in y a text's em; {1, 1}.
    size: sl_vec2,
    /// The point of it that lies at its position, as shares from its top left; {0.5, 0.5}.
    anchor: sl_vec2,
    /// Linear RGB and opacity; white.
    color: sl_vec4,
    /// Metres from the camera at which it starts to fade, and at which it is gone; {0, 0} for never.
    fade: sl_vec2,
    /// Whether its size is in pixels, and not in metres; false.
    in_pixels: sl_bool,
    /// Whether the scene's light falls on it; false.
    lit: sl_bool,
    /// Whether nothing hides it; false.
    on_top: sl_bool,
    /// A camera sees it if their masks share a bit; 1.
    layers: u32,
    /// Always 0.
    reserved: u32,
}

growable!(sl_billboard_desc {
    rotation: Quat::IDENTITY.into(),
    size: Vec2::ONE.into(),
    anchor: Vec2::splat(0.5).into(),
    color: Vec4::ONE.into(),
    layers: 1,
});

impl sl_billboard_desc {
    fn billboard(&self, host: &Host) -> Outcome<Billboard> {
        let mut made = match host.optional_texture(self.texture)? {
            Some(texture) => {
                let (mut picture, sl_rect { x, y, width, height }) = (Picture::new(texture), self.region);
                picture.region = Some(Rect::new(x, y, width, height)).filter(|region| !region.is_empty());
                Billboard::image(picture, self.position, self.size)
            }
            None => Billboard::text(self.text.or_empty("the text")?, self.position, self.size.y),
        };
        if let Some(style) = self.style.optional_desc()? {
            made = made.style(style.style(host)?);
        }
        made.alignment = match self.alignment.get()? {
            SL_ALIGN_SCREEN => Alignment::Screen,
            SL_ALIGN_UPRIGHT => Alignment::Upright,
            SL_ALIGN_FIXED => Alignment::Fixed(self.rotation.into()),
        };
        (made.node, made.layers) = (host.optional_node(self.node)?, self.layers);
        (made.is_in_pixels, made.is_lit, made.is_on_top) = (self.in_pixels != 0, self.lit != 0, self.on_top != 0);
        made.fade = (self.fade.y != 0.0).then_some([self.fade.x, self.fade.y]);
        Ok(made.anchor(Anchor(self.anchor.x, self.anchor.y)).color(self.color))
    }
}

/// Adds a billboard.
#[unsafe(no_mangle)]
pub extern "C" fn sl_billboard_create(
    renderer: sl_renderer,
    desc: In<sl_billboard_desc>,
    billboard: Found<sl_billboard>,
) -> sl_result {
    with(renderer, |host| {
        let (made, all) = (desc.desc()?.billboard(host)?, host.renderer.feature_mut::<Billboards>()?);
        host.billboards.prune(|known| all.edit(*known, |_| {}).is_ok());
        billboard.put(host.billboards.add(all.add(made)?))
    })
}

/// Changes a billboard.
#[unsafe(no_mangle)]
pub extern "C" fn sl_billboard_set(
    renderer: sl_renderer,
    billboard: sl_billboard,
    desc: In<sl_billboard_desc>,
) -> sl_result {
    with(renderer, |host| {
        let (billboard, made) = (*host.billboards.get(billboard)?, desc.desc()?.billboard(host)?);
        Ok(host.feature::<Billboards>()?.edit(billboard, |held| *held = made)?)
    })
}

/// Removes a billboard.
#[unsafe(no_mangle)]
pub extern "C" fn sl_billboard_destroy(renderer: sl_renderer, billboard: sl_billboard) -> sl_result {
    with(renderer, |host| {
        let (billboard, all) = (host.billboards.remove(billboard)?, host.feature::<Billboards>()?);
        Ok(all.edit(billboard, |_| {}).map(|()| all.remove(billboard))?)
    })
}
