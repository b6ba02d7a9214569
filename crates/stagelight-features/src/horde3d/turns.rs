//! The light loops for GLSL, in which lights take turns. Each that casts shadows has a pass for its map and one for its
//! light, and the rest of a group share one pass.

use std::ops::Range;

use stagelight_assets::pipeline::BufferIndex;
use stagelight_core::{Draw, DrawDesc, Frame, Geometry, GeometryDesc, Lowering, Pass, PassDesc, SharedId, ViewSlot};
use stagelight_graph::{Init, PassInfo, Size, TextureDesc, TextureRef};
use stagelight_scene::render::{CullQuery, Visible};

use super::Horde3d;
use super::glsl::ONE_LIGHT;
use super::groups::Turn;
use super::lamps::Lamp;

/// So many maps are drawn before the target's first pass, which they then do not split. Later ones share one texture.
const EARLY_MAPS: usize = 4;
const MAP: &str = "horde3d_shadow_map";
const CASCADES: &str = "horde3d_cascades";

/// Which of a group's lights a pass is for.
#[derive(Clone, Copy)]
enum Which {
    All,
    Unshadowed,
    /// The one at this place among those with shadows.
    Shadowed(usize),
}

#[derive(Clone, Copy)]
struct Lights {
    group: usize,
    which: Which,
}

impl Lights {
    fn of<'a>(self, feature: &'a mut Horde3d, frame: &Frame) -> &'a [Lamp] {
        let (lamps, shadowed) = feature.groups.lamps(self.group, frame);
        match self.which {
            Which::All => lamps,
            Which::Unshadowed => &lamps[shadowed..],
            Which::Shadowed(at) => lamps[..shadowed].get(at..=at).unwrap_or_default(),
        }
    }
}

/// Calls `add` for each pass that lights, after adding that of its shadow map, if it has one. `side` is the maps'.
fn each_pass(
    lowering: &mut Lowering<'_>,
    turn: &Turn,
    side: Option<u32>,
    mut add: impl FnMut(&mut Lowering<'_>, Lights, Option<(TextureRef, SharedId)>),
) {
    let (group, Some(side)) = (turn.group, side) else {
        return add(lowering, Lights { group: turn.group, which: Which::All }, None);
    };
    add(lowering, Lights { group, which: Which::Unshadowed }, None);
    for at in 0..turn.shadowed {
        let (lights, cascades) =
            (Lights { group, which: Which::Shadowed(at) }, lowering.shared(&format!("{CASCADES} {group} {at}")));
        let desc = TextureDesc::new(wgpu::TextureFormat::Depth32Float).size(Size::Fixed(side, side));
        let map = lowering.texture(&format!("shadow map {group}.{at}"), desc);
        let mut pass =
            PassDesc::new(format!("shadow map {}", at + 1)).depth(map, Init::Clear([0.0; 4])).sets_dynamic_state();
        if at < EARLY_MAPS {
            pass = pass.early();
        }
        let own = turn
            .values
            .into_iter()
            .fold(GeometryDesc::new(&turn.shadow_context).only(Frame::is_foreign), GeometryDesc::link);
        let casters =
            [own, GeometryDesc::new("SHADOW_RANGE")].map(|desc| lowering.geometry(&mut pass, desc.flag(ONE_LIGHT)));
        let (listed, reached, draws) = Default::default();
        lowering.add(pass, ShadowMap { lights, side, cascades, casters, listed, reached, draws });
        add(lowering, lights, Some((map, cascades)));
    }
}

/// `desc` says which objects are lit, and in which context.
pub(super) fn add_forward(lowering: &mut Lowering<'_>, desc: &GeometryDesc, turn: &Turn, side: Option<u32>) {
    let Some(TextureDesc { size, .. }) = lowering.target_buffer(BufferIndex::Color(0)) else { return };
    let desc = turn.values.into_iter().fold(desc.clone().only(Frame::is_foreign).flag(ONE_LIGHT), GeometryDesc::link);
    each_pass(lowering, turn, side, |lowering, lights, shadow| {
        let shadowed =
            |desc: GeometryDesc, (map, id)| desc.flag("WITH_SHADOW_MAP").texture(MAP, map).shared(CASCADES, id);
        let mut pass = lowering.on_target(&format!("DoForwardLightLoop {}", turn.context)).sets_dynamic_state();
        let geometry = lowering.geometry(&mut pass, shadow.into_iter().fold(desc.clone(), shadowed));
        lowering.add(pass, LitObjects { lights, geometry, size, reached: Vec::new(), draws: Vec::new() });
    });
}

/// `desc` has the shader or the material.
pub(super) fn add_deferred(lowering: &mut Lowering<'_>, desc: &DrawDesc, turn: &Turn, side: Option<u32>) {
    if lowering.target_buffer(BufferIndex::Color(0)).is_none() {
        return;
    }
    let desc = desc.clone().context(&turn.context).flag(ONE_LIGHT).flag("LIGHT_VOLUME");
    each_pass(lowering, turn, side, |lowering, lights, shadow| {
        let shadowed = |desc: DrawDesc, (map, id)| desc.flag("WITH_SHADOW_MAP").texture(MAP, map).shared(CASCADES, id);
        let mut pass = lowering.on_target_colors(&format!("DoDeferredLightLoop {}", turn.context));
        let draw = lowering.draw(&mut pass, shadow.into_iter().fold(desc.clone(), shadowed));
        lowering.add(pass, Volumes { lights, draw, draws: Vec::new() });
    });
}

struct ShadowMap {
    lights: Lights,
    side: u32,
    cascades: SharedId,
    /// Those that run GLSL, and the others.
    casters: [Geometry; 2],
    /// Scratch space.
    listed: Vec<Visible>,
    reached: Vec<Visible>,
    /// Each cascade's view, its square of the map, and its batches of both kinds.
    draws: Vec<(ViewSlot, [f32; 3], [Range<usize>; 2])>,
}

impl Pass for ShadowMap {
    type Feature = Horde3d;

    fn plan(&mut self, feature: &mut Horde3d, frame: &mut Frame) -> bool {
        let &[lamp] = self.lights.of(feature, frame) else { return false };
        let query = CullQuery { casters_only: true, ..*frame.query() };
        frame.scene.cull(&query, &mut self.listed);
        lamp.reached(&frame.scene, &self.listed, &mut self.reached);
        let (uniform, cascades) = lamp.fit(frame, [&self.listed, &self.reached], self.side);
        frame.write_uniform(self.cascades, &uniform);
        self.draws.clear();
        for casters in &mut self.casters {
            casters.begin(frame);
        }
        for (view, square) in cascades.into_iter().flatten() {
            frame.scene.cull(&CullQuery { planes: view.frustum(), ..query }, &mut self.listed);
            let batches =
                self.casters.each_mut().map(|casters| casters.add_coarse(frame, &self.listed, lamp.position(), 0.0));
            self.draws.push((frame.push_view(&view, [self.side; 2]), square, batches));
        }
        true
    }

    fn prepare(&mut self, _: &mut Horde3d, frame: &mut Frame, info: &PassInfo) {
        for casters in &mut self.casters {
            casters.prepare(frame, info);
        }
    }

    fn render(&mut self, _: &mut Horde3d, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        for (view, [x, y, side], batches) in &self.draws {
            pass.set_viewport(*x, *y, *side, *side, 0.0, 1.0);
            for (casters, batches) in self.casters.iter().zip(batches) {
                casters.record_range(pass, frame, batches.clone(), *view);
            }
        }
    }
}

struct LitObjects {
    lights: Lights,
    geometry: Geometry,
    /// The target's.
    size: Size,
    /// Scratch space.
    reached: Vec<Visible>,
    /// Each light's view, scissor and batches.
    draws: Vec<(ViewSlot, [u32; 4], Range<usize>)>,
}

impl Pass for LitObjects {
    type Feature = Horde3d;

    fn plan(&mut self, feature: &mut Horde3d, frame: &mut Frame) -> bool {
        self.draws.clear();
        self.geometry.begin(frame);
        if !self.geometry.can_draw() {
            return false;
        }
        for lamp in self.lights.of(feature, frame) {
            let scissor @ [.., width, height] = lamp.scissor(&frame.camera, self.size.resolve(frame.size()));
            lamp.reached(&frame.scene, if width * height > 0 { &frame.visible } else { &[] }, &mut self.reached);
            let batches = self.geometry.add(frame, &self.reached);
            if !batches.is_empty() {
                self.draws.push((
                    frame.vary_view(self.geometry.camera_view(), lamp.extras(&frame.camera)),
                    scissor,
                    batches,
                ));
            }
        }
        !self.draws.is_empty()
    }

    fn prepare(&mut self, _: &mut Horde3d, frame: &mut Frame, info: &PassInfo) {
        self.geometry.prepare(frame, info);
    }

    fn render(&mut self, _: &mut Horde3d, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        for (view, [x, y, width, height], batches) in &self.draws {
            pass.set_scissor_rect(*x, *y, *width, *height);
            self.geometry.record_range(pass, frame, batches.clone(), *view);
        }
    }
}

struct Volumes {
    lights: Lights,
    draw: Draw,
    /// Each light's view and triangles.
    draws: Vec<(ViewSlot, u32)>,
}

impl Pass for Volumes {
    type Feature = Horde3d;

    fn plan(&mut self, feature: &mut Horde3d, frame: &mut Frame) -> bool {
        self.draws.clear();
        if self.draw.plan(frame) {
            for lamp in self.lights.of(feature, frame) {
                self.draws
                    .push((frame.vary_view(self.draw.view(), lamp.extras(&frame.camera)), lamp.volume_triangles()));
            }
        }
        !self.draws.is_empty()
    }

    fn prepare(&mut self, _: &mut Horde3d, frame: &mut Frame, info: &PassInfo) {
        self.draw.prepare(frame, info);
    }

    fn render(&mut self, _: &mut Horde3d, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        for &(view, triangles) in &self.draws {
            self.draw.set_view(view);
            self.draw.bind(pass, |pass| pass.draw(0..triangles * 3, 0..1));
            frame.count_draws(1, triangles.into());
        }
    }
}
