//! Turns a C host's views into a frame: finds their targets, and gets a picture from the window and shows it.

use smallvec::SmallVec;
use stagelight::{CameraId, Canvas, Error, PipelineId, Renderer, SurfaceFrame, Target, TextureId, View};

use crate::api::frames::sl_view_desc;
use crate::boundary::{Failure, Outcome};
use crate::host::Host;

/// A frame with no more views than this allocates nothing for them.
const FEW: usize = 8;

enum Destination {
    Window,
    Canvas(Canvas),
    Texture(TextureId),
}

/// A view whose handles have all been checked.
struct Checked {
    desc: sl_view_desc,
    pipeline: PipelineId,
    destination: Destination,
}

impl Checked {
    fn new(host: &mut Host, desc: sl_view_desc) -> Outcome<Self> {
        let (camera, texture) = (CameraId::from_bits(desc.camera), TextureId::from_bits(desc.target));
        host.scene().camera(camera)?;
        let pipeline = match desc.pipeline {
            0 => host.renderer.pipeline_for(camera)?,
            pipeline => *host.pipelines.get(pipeline)?,
        };
        let destination = match desc.target {
            0 => host.window().map(|_| Destination::Window)?,
            _ if host.scene().is_render_texture(texture) => Destination::Texture(texture),
            canvas if host.canvases.find(canvas).is_some() => Destination::Canvas(host.canvas(canvas)?),
            _ => return Err(Failure::handle("canvas or target texture")),
        };
        Ok(Self { desc, pipeline, destination })
    }

    /// `None` if it is of the window, and that has no picture to draw to.
    fn view<'a>(&'a self, window: Option<Target<'a>>) -> Option<View<'a>> {
        let target = match &self.destination {
            Destination::Window => window?,
            Destination::Canvas(canvas) => canvas.into(),
            Destination::Texture(texture) => (*texture).into(),
        };
        let sl_view_desc { camera, x, y, width, height, every, over, freeze_culling, cut, .. } = self.desc;
        let view = View::new(CameraId::from_bits(camera), target).pipeline(self.pipeline).every(every);
        let view = if [x, y, width, height] == [0; 4] { view } else { view.viewport(x, y, width, height) };
        let view = if over == 0 { view } else { view.over() };
        let view = if cut == 0 { view } else { view.cut() };
        Some(if freeze_culling == 0 { view } else { view.frozen_culling() })
    }

    fn is_of_window(&self) -> bool {
        matches!(self.destination, Destination::Window)
    }
}

pub(crate) fn draw(host: &mut Host, descs: impl Iterator<Item = Outcome<sl_view_desc>>) -> Outcome {
    let descs: SmallVec<[_; FEW]> = descs.collect::<Outcome<_>>()?;
    match draw_once(host, &descs) {
        Err(_) if host.renderer.gpu().is_lost() => draw_once(host, &descs),
        drawn => drawn,
    }
}

fn draw_once(host: &mut Host, descs: &[sl_view_desc]) -> Outcome {
    host.recover()?;
    let checked: SmallVec<[_; FEW]> = descs.iter().map(|desc| Checked::new(host, *desc)).collect::<Outcome<_>>()?;
    let wants_window = checked.iter().any(Checked::is_of_window);
    let picture = if wants_window { acquire(host)? } else { None };
    let views: SmallVec<[_; FEW]> =
        checked.iter().filter_map(|view| view.view(picture.as_ref().map(Into::into))).collect();
    host.stats = host.renderer.render(&views)?;
    drop(views);
    match picture {
        Some(picture) => picture.present(),
        None if wants_window => return Err(Failure::NONE),
        None => {}
    }
    Ok(())
}

fn acquire(host: &mut Host) -> Outcome<Option<SurfaceFrame>> {
    let window = host.window()?;
    if !window.is_attached() {
        return Ok(None);
    }
    Ok(window.surface.acquire(window.size)?)
}

/// Does something with a view outside a frame. A texture like the window's stands in for it.
pub(crate) fn aside<T>(
    host: &mut Host,
    desc: sl_view_desc,
    work: impl FnOnce(&mut Renderer, View<'_>) -> Result<T, Error>,
) -> Outcome<T> {
    host.recover()?;
    let checked = Checked::new(host, desc)?;
    let stand_in = checked.is_of_window().then(|| host.window().map(|window| window.stand_in())).transpose()?;
    let view = checked.view(stand_in.as_ref().map(Into::into)).ok_or(Failure::NONE)?;
    Ok(work(&mut host.renderer, view)?)
}
