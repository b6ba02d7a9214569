//! Sorts lights into groups that can be shaded together: those with one context and one material.
//!
//! Nearly every scene has one group, and then no shader tests anything.

use glam::Vec4;
use stagelight_assets::{Light, LightKind};
use stagelight_core::{Frame, Registry, SharedId, Table};
use stagelight_scene::{LightId, MaterialId, Scene};

use super::DEFERRED_SHADER;
use super::lamps::{self, Lamp};
use crate::common::sun::Sun;

const USUAL_CONTEXT: &str = "LIGHTING";
const USUAL_SHADOW_CONTEXT: &str = "SHADOWMAP";
/// Of one group's lights, so many of the nearest cast shadows on GLSL.
const MOST_SHADOWED: usize = 64;
/// Stands for a group in the turn of the studio's or the sky's sun.
const OUTER_SUN: usize = usize::MAX;
/// In a pattern, matches every light.
const ANY: f32 = -1.0;

/// What a light's material does to its draws.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Look {
    /// Nothing that the stock shaders would not do without it.
    #[default]
    Stock,
    /// A Horde3D light with no material, which a deferred loop skips.
    Absent,
    /// It picks the deferred shader or its flags.
    Shader(MaterialId),
    /// It has values too, which override each object's.
    Values(MaterialId),
}

impl Look {
    fn values(self) -> Option<MaterialId> {
        if let Self::Values(material) = self { Some(material) } else { None }
    }

    fn volume(self) -> Option<Option<MaterialId>> {
        match self {
            Self::Absent => None,
            Self::Stock => Some(None),
            Self::Shader(material) | Self::Values(material) => Some(Some(material)),
        }
    }
}

/// The contexts for lighting and for shadows, and the look.
type Kind<'a> = ([&'a str; 2], Look);

const USUAL: Kind = ([USUAL_CONTEXT, USUAL_SHADOW_CONTEXT], Look::Stock);

fn classify<'a>(scene: &Scene, light: &'a Light, material: Option<MaterialId>) -> Kind<'a> {
    if light.kind == LightKind::Directional {
        return USUAL;
    }
    let look = match material.and_then(|id| Some((id, scene.material(id).ok()?))) {
        None if light.horde3d.is_some() => Look::Absent,
        Some((id, own)) if !own.uniforms.is_empty() || !own.textures.is_empty() || own.link.is_some() => {
            Look::Values(id)
        }
        Some((id, own)) if !own.flags.is_empty() || own.shader.as_deref().is_some_and(|it| it != DEFERRED_SHADER) => {
            Look::Shader(id)
        }
        _ => Look::Stock,
    };
    (light.horde3d.as_ref().map_or(USUAL.0, |own| [&own.lighting_context, &own.shadow_context]), look)
}

struct Group {
    context: String,
    shadow_context: String,
    look: Look,
    /// The first groups with the same context, the same values and the same look.
    row: Vec4,
    lights: Vec<LightId>,
    /// The most of its lights that have cast shadows at once.
    shadowed: usize,
    /// Those that reach this view, once they have been listed, and how many of them, at the front, have shadow maps.
    lamps: Vec<Lamp>,
    mapped: Option<usize>,
}

/// A group, for a loop that draws its lights one at a time.
pub(super) struct Turn {
    pub group: usize,
    pub context: String,
    pub shadow_context: String,
    /// The material whose values override each object's.
    pub values: Option<MaterialId>,
    /// That of its deferred light volumes. The outer `None` skips them, and the inner one takes the stock shader.
    pub volume: Option<Option<MaterialId>>,
    /// How many shadow maps it may need.
    pub shadowed: usize,
}

/// The lights that one draw of a loop shades.
pub(super) struct Share {
    pub context: String,
    pub material: Option<MaterialId>,
    /// What their rows hold.
    pub pattern: Vec4,
    pub flags: Vec<&'static str>,
}

pub(super) struct Groups {
    groups: Vec<Group>,
    outer_sun: Option<Lamp>,
    /// Each light's group's row, by its slot.
    rows: Vec<Vec4>,
    uploaded: bool,
    table: Table,
    shared: SharedId,
}

impl Default for Groups {
    fn default() -> Self {
        let table = Table::new("light groups");
        Self {
            groups: Vec::new(),
            outer_sun: None,
            rows: Vec::new(),
            uploaded: false,
            table,
            shared: SharedId::default(),
        }
    }
}

fn matches(row: Vec4, pattern: Vec4) -> bool {
    (row.cmpeq(pattern) | pattern.cmplt(Vec4::ZERO)).all()
}

impl Groups {
    pub fn register(&mut self, registry: &mut Registry<'_>) {
        self.shared = registry.shared("light_groups");
        Sun::register(registry);
    }

    pub fn forget_gpu(&mut self) {
        (self.table, self.uploaded) = (Table::new("light groups"), false);
    }

    /// Catches up with the scene's lights. A group outlives its last light, so that one which blinks costs no lowering.
    pub fn refresh(&mut self, frame: &mut Frame, runs_glsl: bool) {
        if self.groups.is_empty() || !self.fill_rows(&frame.scene) {
            self.regroup(&frame.scene);
            self.fill_rows(&frame.scene);
            frame.lower_again();
        }
        for group in &mut self.groups {
            let casts = |id: &&LightId| frame.scene.light(**id).is_ok_and(|light| lamps::cascades(light) > 0);
            let shadowed = if runs_glsl { group.lights.iter().filter(casts).take(MOST_SHADOWED).count() } else { 0 };
            if shadowed > group.shadowed {
                group.shadowed = shadowed;
                frame.lower_again();
            }
        }
        if self.groups.len() > 1 && !std::mem::replace(&mut self.uploaded, true) {
            self.table.upload(&frame.gpu, &self.rows);
            frame.share(self.shared, self.table.resource());
        }
    }

    /// Looks for a sun that is not one of the scene's lights. Call it once the frame's sky is known.
    pub fn find_outer_sun(&mut self, frame: &mut Frame) {
        self.outer_sun =
            Sun::of(frame).filter(|sun| sun.light.is_none()).and_then(|sun| Lamp::of_sun(&frame.scene, sun));
    }

    /// Whether a forward loop draws every light alike, in the usual context.
    pub fn are_plain(&self) -> bool {
        self.groups.iter().all(|group| group.context == USUAL_CONTEXT && group.look.values().is_none())
    }

    /// Whether a draw with this pattern shades a light.
    pub fn holds(&self, pattern: Vec4, light: LightId) -> bool {
        self.rows.get(light.index()).is_some_and(|row| matches(*row, pattern))
    }

    /// The draws of a forward loop. An empty `context` is each light's own.
    pub fn forward(&self, context: &str) -> Vec<Share> {
        self.shares(context, |group| Some((group.row.with_z(ANY), group.look.values())))
    }

    /// The draws of a deferred loop.
    pub fn deferred(&self, context: &str) -> Vec<Share> {
        self.shares(context, |group| Some((group.row, group.look.volume()?)))
    }

    /// Every group. An empty `context` is each light's own.
    pub fn turns(&self, context: &str) -> Vec<Turn> {
        let turns = self.groups.iter().enumerate().map(|(index, group)| Turn {
            group: index,
            context: if context.is_empty() { &group.context } else { context }.into(),
            shadow_context: group.shadow_context.clone(),
            values: group.look.values(),
            volume: group.look.volume(),
            shadowed: group.shadowed,
        });
        turns.filter(|turn| !turn.context.is_empty()).collect()
    }

    /// That of the studio's or the sky's sun, which Horde3D's own pipelines know nothing of.
    pub fn outer_turn() -> Turn {
        let [context, shadow_context] = USUAL.0.map(String::from);
        Turn { group: OUTER_SUN, context, shadow_context, values: None, volume: None, shadowed: 1 }
    }

    /// A group's lights that reach the view, and how many of them, at the front, have shadow maps.
    pub fn lamps(&mut self, group: usize, frame: &Frame) -> (&[Lamp], usize) {
        if group == OUTER_SUN {
            return (self.outer_sun.as_slice(), self.outer_sun.iter().filter(|sun| sun.cascades > 0).count());
        }
        let Some(Group { lights, lamps, mapped, shadowed, .. }) = self.groups.get_mut(group) else { return (&[], 0) };
        let mapped = *mapped.get_or_insert_with(|| {
            let (frustum, eye) = (frame.camera.frustum(), frame.camera.eye());
            lamps.clear();
            lamps
                .extend(lights.iter().filter_map(|id| Lamp::of(&frame.scene, *id)).filter(|lamp| lamp.is_in(&frustum)));
            lamps.sort_unstable_by_key(|lamp| (lamp.cascades == 0, lamp.position().distance(eye).to_bits()));
            lamps.partition_point(|lamp| lamp.cascades > 0).min(*shadowed)
        });
        (lamps, mapped)
    }

    fn shares(&self, context: &str, draw: impl Fn(&Group) -> Option<(Vec4, Option<MaterialId>)>) -> Vec<Share> {
        let mut shares: Vec<Share> = Vec::new();
        for (group, (pattern, material)) in self.groups.iter().filter_map(|group| Some((group, draw(group)?))) {
            let (context, pattern) =
                if context.is_empty() { (&*group.context, pattern) } else { (context, pattern.with_x(ANY)) };
            if context.is_empty() || shares.iter().any(|known| known.pattern == pattern) {
                continue;
            }
            let members = || self.groups.iter().filter(|other| matches(other.row, pattern));
            let has_sun = members().any(|member| member.context == USUAL_CONTEXT && member.look == Look::Stock);
            let flags = [(members().count() < self.groups.len(), "LIGHT_GROUP"), (!has_sun, "WITHOUT_SUN")];
            let flags = flags.into_iter().filter_map(|(on, flag)| on.then_some(flag)).collect();
            shares.push(Share { context: context.into(), material, pattern, flags });
        }
        shares
    }

    fn find(&self, (contexts, look): Kind) -> Option<usize> {
        self.groups.iter().position(|group| group.look == look && [&*group.context, &*group.shadow_context] == contexts)
    }

    /// False if some light fits no group.
    fn fill_rows(&mut self, scene: &Scene) -> bool {
        for group in &mut self.groups {
            group.lights.clear();
            group.mapped = None;
        }
        for (id, light, _, material) in scene.lights() {
            let Some(index) = self.find(classify(scene, light, material)) else { return false };
            let row = self.groups[index].row;
            self.groups[index].lights.push(id);
            self.rows.resize(self.rows.len().max(id.index() + 1), Vec4::NAN);
            self.uploaded &= std::mem::replace(&mut self.rows[id.index()], row) == row;
        }
        // With no lights there may be the studio's sun.
        scene.light_count() > 0 || self.find(USUAL).is_some()
    }

    fn regroup(&mut self, scene: &Scene) {
        let exists = |look: Look| match look {
            Look::Shader(material) | Look::Values(material) => scene.material(material).is_ok(),
            _ => true,
        };
        for group in std::mem::take(&mut self.groups).into_iter().filter(|group| exists(group.look)) {
            self.add(([&group.context, &group.shadow_context], group.look));
        }
        for (_, light, _, material) in scene.lights() {
            self.add(classify(scene, light, material));
        }
        if self.groups.is_empty() || scene.light_count() == 0 {
            self.add(USUAL);
        }
    }

    fn add(&mut self, kind @ ([context, shadow_context], look): Kind) {
        if self.find(kind).is_none() {
            let first =
                |alike: &dyn Fn(&Group) -> bool| self.groups.iter().position(alike).unwrap_or(self.groups.len()) as f32;
            let row = Vec4::new(
                first(&|group| group.context == context),
                first(&|group| group.look.values() == look.values()),
                first(&|group| group.look == look),
                0.0,
            );
            let (context, shadow_context, lights, lamps) =
                (context.into(), shadow_context.into(), Vec::new(), Vec::new());
            self.groups.push(Group { context, shadow_context, look, row, lights, shadowed: 0, lamps, mapped: None });
        }
    }
}
