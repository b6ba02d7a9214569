//! The one interface of every effect, ours or a user's.

use std::any::Any;
use std::borrow::Cow;
use std::path::PathBuf;

use stagelight_assets::pipeline::{Command, Stage};
use stagelight_assets::{Diagnostic, Diagnostics};

use crate::shader::{Addition, Condition, HookStep};
use crate::{CounterId, Flag, Frame, FrontEnd, Hook, HookPoint, Lowering, OpenType, Setting, SettingId, SharedId};

/// An effect. It registers pipeline commands, shaders and settings, and declares passes for its commands.
///
/// A frame calls [`begin_frame`](Self::begin_frame) once. Each view then calls [`begin_view`](Self::begin_view),
/// runs its passes, and calls [`end_view`](Self::end_view). [`lower`](Self::lower) runs only when the frame's
/// structure changes.
#[allow(unused_variables)]
pub trait Feature: Any + Send {
    /// Says what it adds. Runs once, when the feature is added to a renderer.
    fn register(&mut self, registry: &mut Registry<'_>);

    /// Adds commands that a pipeline implies but does not write, before each lowering of it. A stage's `enabled` says
    /// whether it will run.
    fn amend(&mut self, stages: &mut [Stage], lowering: &mut Lowering<'_>) {}

    /// Declares the passes of a command that it registered. It may run several times for one command, and for several
    /// cameras, so the passes hold whatever belongs to one camera. An error with no place is given the command's.
    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// Runs once a frame, before the scene is brought up to date, so that objects which it adds or removes show in this
    /// frame. [`Frame::cameras`] says who will see them.
    fn edit_scene(&mut self, frame: &mut Frame) {}

    /// Runs once a frame, after the scene is up to date. It also runs for frames with no view, so this is the place
    /// to take note of [`Frame::changes`].
    fn begin_frame(&mut self, frame: &mut Frame) {}

    /// Runs straight after its own `begin_frame`, to use other features as a host would. Those that were added later
    /// have yet to begin this frame.
    fn use_others(&mut self, others: &mut OtherFeatures<'_>, frame: &mut Frame) {}

    /// Runs for each view, after the camera has been culled and before any pass plans.
    fn begin_view(&mut self, frame: &mut Frame) {}

    /// Runs for each view, after every pass has planned and before any prepares: the last chance to share a resource.
    fn end_planning(&mut self, frame: &mut Frame) {}

    /// Runs after a view's work has been submitted: the time to map a readback.
    fn end_view(&mut self, frame: &mut Frame) {}

    /// Runs once the GPU has finished a [captured](Frame::is_captured) view. A feature that counted from an earlier
    /// frame's readback returns what to add to each counter to make it true of that view.
    fn recount(&mut self, frame: &mut Frame) -> Vec<(CounterId, i64)> {
        Vec::new()
    }

    /// The device was replaced. Drop every GPU object, and make them again when next needed.
    fn forget_gpu(&mut self) {}

    /// The files on disk that it has read itself, for [`Renderer::files`](crate::Renderer::files) to list.
    fn files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Reads again whatever came from the `changed` files, which may be anyone's. What is broken keeps its last good
    /// form, and the error says why. Warnings go to [`Frame::report`].
    fn reload(&mut self, changed: &[PathBuf], frame: &mut Frame) -> Result<(), Diagnostics> {
        Ok(())
    }

    /// How much of its work in the background is done, from 0 to 1, or `None` if there is none.
    /// [`Renderer::settle`](crate::Renderer::settle) waits for it. It is polled after `begin_frame`.
    fn progress(&self) -> Option<f32> {
        None
    }
}

/// Every feature of a renderer but the one that is running.
pub struct OtherFeatures<'a>(pub(crate) [&'a mut [Box<dyn Feature>]; 2]);

impl OtherFeatures<'_> {
    /// The feature of this type, if the renderer has it.
    pub fn get<F: Feature>(&mut self) -> Option<&mut F> {
        self.0
            .iter_mut()
            .flat_map(|side| side.iter_mut())
            .find_map(|feature| (&mut **feature as &mut dyn Any).downcast_mut())
    }
}

/// The feature of passes that keep no state in one.
impl Feature for () {
    fn register(&mut self, _: &mut Registry<'_>) {}
}

#[derive(Clone, Debug)]
pub(crate) struct Registered {
    pub name: &'static str,
    pub attributes: &'static [&'static str],
    pub feature: usize,
}

/// Where a [`Feature`] says what it adds.
pub struct Registry<'a> {
    pub(crate) frame: &'a mut Frame,
    pub(crate) commands: &'a mut Vec<Registered>,
    pub(crate) feature: usize,
}

impl Registry<'_> {
    /// A pipeline command, with the attributes that it takes; any other gets a warning.
    ///
    /// Several features may register one name, and each is asked in turn. Registering `DrawGeometry` adds passes
    /// after that command's own. The two light loops do nothing unless a feature registers them.
    pub fn command(&mut self, name: &'static str, attributes: &'static [&'static str]) {
        self.commands.push(Registered { name, attributes, feature: self.feature });
    }

    /// A setting. Registering a key again gives the same setting.
    pub fn setting(&mut self, setting: Setting) -> SettingId {
        self.frame.settings.register(setting)
    }

    /// Lets a setting of the renderer's or an earlier feature's take more words, as `view` does for a new debug view.
    pub fn extend_setting(&mut self, key: &str, words: &[&'static str]) -> Option<SettingId> {
        self.find_setting(key).inspect(|id| self.frame.settings.add_words(*id, words))
    }

    /// A setting that the renderer or an earlier feature has registered, such as `optimize` or `view`.
    pub fn find_setting(&self, key: &str) -> Option<SettingId> {
        self.frame.settings.find(key).ok()
    }

    /// A built-in file, under a content path. A content root that has the same path overrides it.
    /// Shaders import `shaders/stagelight/NAME.wesl` as `stagelight::NAME`.
    pub fn file(&mut self, path: impl Into<String>, bytes: impl Into<Cow<'static, [u8]>>) {
        self.frame.shaders.sources.content.add_built_in(path, bytes);
    }

    /// A shader flag, to set with [`Frame::set_flag`].
    pub fn flag(&mut self, name: &str) -> Flag {
        self.frame.shaders.flag(name)
    }

    /// Sets the flag `implied` for every shader under whose flags the condition `when` holds, such as `"A && !B"`.
    pub fn imply(&mut self, when: &str, implied: &str) {
        let pair = (Condition::parse(when, &mut self.frame.shaders.sources.flags), self.flag(implied));
        self.frame.shaders.sources.implications.push(pair);
    }

    /// Adds a member to a shader struct while the condition `when` holds. It is written as a struct declares it, with a
    /// built-in type: `"@initial(1) thickness: f32"`.
    pub fn extend(&mut self, to: OpenType, when: &str, member: &str) {
        let (additions, added) =
            (&mut self.frame.shaders.sources.additions, Addition { to, when: when.into(), member: member.into() });
        if !additions.contains(&added) {
            additions.push(added);
        }
    }

    /// Declares a point in the feature's own shaders at which others can add steps, with [`Hook::Custom`].
    pub fn hook_point(&mut self, point: &'static HookPoint) {
        let points = &mut self.frame.shaders.sources.hook_points;
        if !points.contains(&point) {
            points.push(point);
        }
    }

    /// A shader variable that is the same for every draw of a pass. Give it a value with [`Frame::share`] or
    /// [`Frame::write_uniform`], or publish a graph's texture under its name with [`Lowering::publish`].
    /// Until then, shaders read its `@initial` value. A texture's sampler, `NAME_sampler`, is shared with it.
    pub fn shared(&mut self, name: &str) -> SharedId {
        self.frame.shaders.sources.shared.extend([name.to_owned(), format!("{name}_sampler")]);
        self.frame.shared.register(name)
    }

    /// Calls the shader function at the WESL path `function` from every surface shader, while the condition on flags
    /// `when` holds, such as `"FOG && !UNLIT"`. A flag may come from the frame, a pass, a material or a mesh.
    pub fn hook(&mut self, point: Hook, order: i32, when: &str, function: &str) {
        let sources = &mut self.frame.shaders.sources;
        let when = (when.into(), Condition::parse(when, &mut sources.flags));
        sources.hooks.retain(|step| step.function != function);
        sources.hooks.push(HookStep { point, order, when, function: function.into() });
    }

    /// Gives every surface shader the contexts of the shader file at this content path.
    pub fn surface_contexts(&mut self, path: &str) {
        let paths = &mut self.frame.shaders.sources.surface_contexts;
        paths.retain(|known| known != path);
        paths.push(path.into());
    }

    /// Uses the shader at the content path `replacement` wherever `original` is named, in any letter case. If a
    /// [front end](Self::front_end) reads such files, it stands in only while `original` is absent.
    pub fn replace_shader(&mut self, original: &str, replacement: &str) {
        self.frame.shaders.sources.replacements.insert(original.to_ascii_lowercase(), replacement.into());
    }

    /// Lets materials and pipelines name shaders in another language.
    pub fn front_end(&mut self, front_end: impl FrontEnd) {
        self.frame.shaders.sources.front_ends.push(std::sync::Arc::new(front_end));
    }

    /// A figure in [`Stats`](crate::Stats), which starts each frame at 0. Registering a name again gives the same one.
    pub fn counter(&mut self, name: &'static str) -> CounterId {
        let counters = &mut self.frame.stats.counters;
        CounterId(counters.iter().position(|(known, _)| *known == name).unwrap_or_else(|| {
            counters.push((name, Some(0)));
            counters.len() - 1
        }))
    }
}
