//! Health bars, floating numbers and the damage flash.
//!
//! Their sizes are units of a view that is 1080 high.

use stagelight::features::overlay::{Color, FloatingText, HealthBar, Indicators};

use super::prelude::*;
use super::text::sl_text_desc;
use crate::host::Host;

/// A bar over something in the world.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_bar_desc {
    struct_size: u32,
    /// The health of a full bar; 100.
    maximum: f32,
    /// The node that it follows, and is hidden and destroyed with; 0.
    node: sl_node,
    /// Metres from the node along the world's axes, or a point of the world.
    position: sl_vec3,
    /// Of the part that fills; {104, 11}.
    size: sl_vec2,
    /// Of the health that is left; green.
    color: sl_color,
    /// Of the health that was just lost; cream.
    trail_color: sl_color,
    /// The health from one tick to the next; 0 for none.
    tick: f32,
    /// The filled share of a thin second bar, as for mana; 0.
    resource: f32,
    /// Its colour. With 0, the default, there is none.
    resource_color: sl_color,
    /// A number in a box at its left; 0 for none.
    level: u32,
    /// Whether it is left out; false.
    hidden: sl_bool,
    /// Written over it.
    name: Text,
    /// Whether what stands in front of it hides it; false.
    behind_walls: sl_bool,
    /// Metres from the camera at which it starts to fade, and at which it is gone; {0, 0} for never.
    fade: sl_vec2,
    /// Always 0.
    reserved: u32,
}

growable!(sl_bar_desc {
    maximum: 100.0,
    size: sl_vec2 { x: 104.0, y: 11.0 },
    color: 0x4cc4_4cff,
    trail_color: 0xffe9_b0ff,
});

/// Text that pops up at a point of the world, drifts and fades.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_floating_desc {
    struct_size: u32,
    /// Seconds that it shows for; 1.
    life: f32,
    /// How far it goes on the screen; {0, -64}.
    drift: sl_vec2,
    /// Its size at first, as a multiple of its own; 1.6.
    pop: f32,
    /// White.
    color: sl_color,
    /// How it looks, colour and all, or NULL for bold and outlined.
    style: In<sl_text_desc>,
}

growable!(sl_floating_desc { life: 1.0, drift: sl_vec2 { x: 0.0, y: -64.0 }, pop: 1.6, color: u32::MAX });

impl sl_bar_desc {
    /// A game may give the same values in every frame, so the name keeps its storage.
    fn editor(&self, host: &Host) -> Outcome<impl FnOnce(&mut HealthBar) + use<'_>> {
        let (node, name) = (host.optional_node(self.node)?, self.name.or_empty("the name")?);
        Ok(move |bar: &mut HealthBar| {
            (bar.node, bar.position, bar.size) = (node, self.position.into(), self.size.into());
            (bar.maximum, bar.tick, bar.visible) = (self.maximum, self.tick, self.hidden == 0);
            (bar.color, bar.trail) = (Color::rgba(self.color), Color::rgba(self.trail_color));
            bar.resource = (self.resource_color != 0).then(|| (self.resource, Color::rgba(self.resource_color)));
            bar.level = Some(self.level).filter(|level| *level != 0);
            (bar.hides, bar.fade) =
                (self.behind_walls != 0, (self.fade.y != 0.0).then_some([self.fade.x, self.fade.y]));
            name.clone_into(&mut bar.name);
        })
    }
}

/// Adds a bar, which starts full.
#[unsafe(no_mangle)]
pub extern "C" fn sl_bar_create(renderer: sl_renderer, desc: In<sl_bar_desc>, bar: Found<sl_bar>) -> sl_result {
    with(renderer, |host| {
        let mut made = HealthBar::at(Vec3::ZERO, 1.0);
        desc.desc()?.editor(host)?(&mut made);
        let indicators = host.renderer.feature_mut::<Indicators>()?;
        host.bars.prune(|bar| indicators.edit_bar(*bar, |_| {}).is_ok());
        bar.put(host.bars.add(indicators.add_bar(made)?))
    })
}

/// Removes a bar.
#[unsafe(no_mangle)]
pub extern "C" fn sl_bar_destroy(renderer: sl_renderer, bar: sl_bar) -> sl_result {
    with(renderer, |host| {
        let (bar, indicators) = (host.bars.remove(bar)?, host.feature::<Indicators>()?);
        Ok(indicators.edit_bar(bar, |_| {}).map(|()| indicators.remove_bar(bar))?)
    })
}

/// Changes all of a bar but its health.
#[unsafe(no_mangle)]
pub extern "C" fn sl_bar_set(renderer: sl_renderer, bar: sl_bar, desc: In<sl_bar_desc>) -> sl_result {
    with(renderer, |host| {
        let (bar, desc) = (*host.bars.get(bar)?, desc.desc()?);
        let edit = desc.editor(host)?;
        Ok(host.feature::<Indicators>()?.edit_bar(bar, edit)?)
    })
}

/// Sets a bar's health. What is lost stays for a moment as a trail.
#[unsafe(no_mangle)]
pub extern "C" fn sl_bar_set_health(renderer: sl_renderer, bar: sl_bar, health: f32) -> sl_result {
    with(renderer, |host| {
        let (bar, now) = (*host.bars.get(bar)?, host.scene().time());
        Ok(host.feature::<Indicators>()?.set_health(bar, health, now)?)
    })
}

/// Shows a text, such as a number for damage, from now until its life is over. `desc` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn sl_floating_text(
    renderer: sl_renderer,
    position: sl_vec3,
    text: Text,
    desc: In<sl_floating_desc>,
) -> sl_result {
    with(renderer, |host| {
        let (desc, now) = (desc.desc()?, host.scene().time());
        let mut text = FloatingText::new(text.get("the text")?, position).color(Color::rgba(desc.color));
        (text.life, text.drift, text.pop) = (desc.life, desc.drift.into(), desc.pop);
        if let Some(style) = desc.style.optional_desc()? {
            text.style = style.style(host)?;
        }
        Ok(host.feature::<Indicators>()?.float(text, now)?)
    })
}

/// Tints the view from its edges inward, and fades over some seconds.
#[unsafe(no_mangle)]
pub extern "C" fn sl_flash(renderer: sl_renderer, color: sl_color, seconds: f32) -> sl_result {
    with(renderer, |host| {
        let now = host.scene().time();
        Ok(host.feature::<Indicators>()?.flash(Color::rgba(color), seconds, now)?)
    })
}
