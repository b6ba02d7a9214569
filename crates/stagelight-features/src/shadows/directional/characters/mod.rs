//! Soft shadows of the characters that matter most, four to a texture.

mod passes;
mod places;

use rustc_hash::FxHashMap;
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{Command, CommandKind, Stage};
use stagelight_core::{CounterId, Feature, Flag, Frame, Hook, Lowering, OpenType, Registry, SharedId};
use stagelight_scene::render::Change;
use stagelight_scene::{NodeId, ObjectId, Scene};

use super::FIRST_HOOK;
use crate::common::attributes::{count, number, text};
use crate::shadows::{Controls, casters};
use passes::Shadow;

/// The material flag of a surface that characters' shadows fall on.
pub const RECEIVER: &str = "CHARACTER_SHADOWS";

const MOST_LAYERS: usize = 4;

/// Makes the objects under a node one character, which casts a shadow while it is among the most important.
/// Put it on the node with [`Scene::attach`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Character {
    /// A higher one comes first. Among equals, the larger on screen does.
    pub priority: i32,
    /// A node whose objects cast the shadow instead. With none, each object casts with its coarsest level of detail.
    pub stand_in: Option<NodeId>,
}

impl Character {
    /// Sets the priority.
    #[must_use]
    pub fn priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// Sets the stand-in. Put its objects on no layer, so that cameras do not see them.
    #[must_use]
    pub fn stand_in(self, node: NodeId) -> Self {
        Self { stand_in: Some(node), ..self }
    }
}

/// A character's objects.
struct Body {
    node: NodeId,
    priority: i32,
    /// What cameras see of it.
    shown: Vec<ObjectId>,
    stand_ins: Vec<ObjectId>,
}

/// The attributes of one command.
#[derive(Clone, Copy)]
struct Layout {
    side: u32,
    count: usize,
    channels: usize,
    softness: f32,
    fade: f32,
    reach: f32,
    strength: f32,
}

/// The command `<CharacterShadows/>`, after which materials with the flag [`RECEIVER`] lie in the shadows of the
/// most important [`Character`]s.
#[derive(Default)]
pub struct CharacterShadows {
    controls: Controls,
    uniform: SharedId,
    /// The host has named characters.
    named: Flag,
    /// It has not, and each skin is one.
    guessed: Flag,
    /// Whether the pipeline being lowered has another way to shadow what moves.
    movers_cast: bool,
    shadows_drawn: CounterId,
    bodies: Vec<Body>,
    /// The scene's revisions of attachments, parents and batches, and its count of objects, that `bodies` is for.
    listed_at: Option<(u64, u64, u64, usize)>,
    /// This view's, by place.
    shadows: Vec<Option<Shadow>>,
}

impl Feature for CharacterShadows {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "character_shadows", "character_shadow_blur", "silhouette");
        crate::common::register_shaders(registry);
        self.controls = Controls::register(registry);
        self.uniform = registry.shared("character_shadows");
        registry.shared("character_shadow_map");
        (self.named, self.guessed) = (registry.flag("CHARACTERS_NAMED"), registry.flag("CHARACTERS_GUESSED"));
        self.shadows_drawn = registry.counter("character_shadows");
        registry.surface_contexts("shaders/stagelight/silhouette.wesl");
        let when =
            "CHARACTER_SHADOW_MAP && RECEIVES_SHADOWS && (CHARACTER_SHADOWS || (CHARACTERS_GUESSED && !SKINNED))";
        let by_vertex = "CHARACTER_SHADOW_MAP && CHARACTER_SHADOWS && VERTEX_LIT && !VERTEX_LIT_DIRECT";
        registry.imply(by_vertex, "CHARACTER_SHADOWS_BY_VERTEX");
        for member in ["in_windows_u: vec4f", "in_windows_v: vec4f"] {
            registry.extend(OpenType::Varyings, "CHARACTER_SHADOWS_BY_VERTEX", member);
        }
        registry.hook(Hook::Varyings, 0, "CHARACTER_SHADOWS_BY_VERTEX", "stagelight::character_shadows::place_vertex");
        registry.hook(Hook::SunVisibility, FIRST_HOOK + 2, when, "stagelight::character_shadows::character_sun_share");
        registry.command("CharacterShadows", &["size", "count", "channels", "softness", "fade", "reach", "strength"]);
    }

    fn amend(&mut self, stages: &mut [Stage], _: &mut Lowering<'_>) {
        let casts = |command: &Command| match &command.kind {
            CommandKind::Custom { name, .. } if name == "SunShadows" => text(command, "withStaticMap") != "false",
            CommandKind::Custom { name, .. } => name == "DrawGroundShadows",
            _ => false,
        };
        self.movers_cast = stages.iter().filter(|stage| stage.enabled).flat_map(|stage| &stage.commands).any(casts);
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        let channels = count(command, lowering, "channels", 4, 1..=4);
        let layout = Layout {
            side: count(command, lowering, "size", 512, 64..=2048),
            count: count(command, lowering, "count", 4, 1..=i64::from(channels) * MOST_LAYERS as i64) as usize,
            channels: channels as usize,
            softness: number(command, lowering, "softness", 3.0, 0.0..=8.0),
            fade: number(command, lowering, "fade", 0.3, 0.0..=60.0),
            reach: number(command, lowering, "reach", 8.0, 1.0..=1000.0),
            strength: number(command, lowering, "strength", 1.0, 0.0..=1.0),
        };
        // Skins are only guessed at where a static map has left them with no shadow.
        let guesses = !self.movers_cast && lowering.has_flag("STATIC_SHADOWS") && lowering.in_use(self.guessed);
        let has_characters = lowering.in_use(self.named) || guesses;
        if has_characters
            && lowering.setting(self.controls.enabled) == "on"
            && !lowering.has_flag("CHARACTER_SHADOW_MAP")
        {
            passes::declare(layout, lowering);
        }
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        casters::begin_frame(frame);
        if frame.scene.attachments::<Character>().next().is_some() {
            frame.needs_command("CharacterShadows", "characters' shadows");
        }
        let scene = &frame.scene;
        let parents = scene.attachments::<Character>().next().map_or(0, |_| scene.parent_revision());
        let now = Some((scene.attachment_revision(), parents, scene.batch_revision(), scene.object_count()));
        let reloaded = frame.changes.meshes.iter().any(|(_, change)| *change != Change::Values);
        if std::mem::replace(&mut self.listed_at, now) == now && !reloaded {
            return;
        }
        self.bodies = named_bodies(scene);
        let named = !self.bodies.is_empty();
        let has_skins = scene.has_skinned_objects();
        frame.set_flag(self.named, named);
        frame.set_flag(self.guessed, !named && has_skins);
    }
}

fn named_bodies(scene: &Scene) -> Vec<Body> {
    let under = |top: NodeId| {
        scene.subtree(top).into_iter().flatten().flat_map(|node| scene.objects(node).into_iter().flatten())
    };
    let bodies = scene.attachments::<Character>().map(|attached| Body {
        node: attached.node,
        priority: attached.value.priority,
        shown: under(attached.node).collect(),
        stand_ins: attached.value.stand_in.into_iter().flat_map(under).collect(),
    });
    bodies.collect()
}

fn skinned_bodies(scene: &Scene) -> Vec<Body> {
    let (mut bodies, mut by_skin) = (Vec::new(), FxHashMap::default());
    for object in scene.object_indices().map(|index| scene.object_info(index)).filter(|object| object.skinned) {
        let at = *by_skin.entry(scene.object_rows()[object.id.index()].skin_offset).or_insert_with(|| {
            bodies.push(Body { node: object.node, priority: 0, shown: Vec::new(), stand_ins: Vec::new() });
            bodies.len() - 1
        });
        bodies[at].shown.push(object.id);
    }
    bodies
}
