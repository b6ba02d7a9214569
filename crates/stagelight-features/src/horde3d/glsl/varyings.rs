//! Matches a pixel shader's inputs with a vertex shader's outputs by name, and packs their numbers four to a location.

use std::collections::BTreeMap;
use std::fmt::Write;

use naga::ScalarKind;
use stagelight_assets::Diagnostic;

use super::rewrite::Storage;
use super::stage::{Stage, scalar_type};
use super::{over_limit, problem};

/// As many as any device has. Past its own limit, a device refuses the draw.
const MOST_LOCATIONS: usize = 30;

/// WESL for the two entry points, whose struct is `out` in the first and `in` in the second.
#[derive(Default)]
pub(super) struct Varyings {
    pub members: String,
    pub stores: String,
    pub loads: String,
    locations: usize,
}

impl Varyings {
    /// An input that nothing writes stays zero.
    pub fn between(vertex: &Stage, pixel: &Stage) -> Result<Self, Diagnostic> {
        // By the member's attribute and type: each number's expression, and the statement's two halves that take it.
        let mut classes = BTreeMap::<_, Vec<(String, [String; 2])>>::new();
        let mut inputs = pixel.globals.iter().filter(|global| global.qualifiers.storage == Storage::In);
        for input in inputs.clone() {
            let name = if input.name == "gl_Color" { "gl_FrontColor" } else { &input.name };
            let Some(output) = vertex.global(name).filter(|it| it.qualifiers.storage == Storage::Out) else { continue };
            if output.ty != input.ty {
                let message = format!("\"{name}\" is a {} here, but a {} in the vertex shader", input.ty, output.ty);
                return Err(problem(message).at(input.place.clone()));
            }
            let own = &input.qualifiers;
            for ((from, _), (to, kind)) in output.scalars.iter().zip(&input.scalars) {
                let (ty, cast) = (if *kind == ScalarKind::Float { "f32" } else { "i32" }, scalar_type(*kind));
                let interpolation = match (own.is_flat || ty != "f32", own.is_linear, own.is_centroid) {
                    (true, ..) => "flat, either",
                    (_, true, _) => "linear",
                    (.., true) => "perspective, centroid",
                    _ => "perspective",
                };
                classes
                    .entry((interpolation, ty))
                    .or_default()
                    .push((format!("{ty}({from})"), [to.clone(), cast.into()]));
            }
        }
        let mut this = Self::default();
        for ((interpolation, ty), numbers) in &classes {
            for four in numbers.chunks(4) {
                let parts: Vec<&str> = (0..4).map(|at| four.get(at).map_or("0", |(from, _)| from)).collect();
                let member = this.add(interpolation, ty, &format!("vec4<{ty}>({})", parts.join(", ")));
                for (at, (_, [to, cast])) in four.iter().enumerate() {
                    let _ = writeln!(this.loads, "{to} = {cast}({member}[{at}]);");
                }
            }
        }
        match inputs.next_back().filter(|_| this.locations > MOST_LOCATIONS) {
            Some(last) => {
                Err(over_limit(format!("the varyings take over {MOST_LOCATIONS} vectors")).at(last.place.clone()))
            }
            None => Ok(this),
        }
    }

    /// Passes on one more vector, and returns the pixel shader's name for it.
    pub fn add(&mut self, interpolation: &str, ty: &str, value: &str) -> String {
        let at = self.locations;
        self.locations += 1;
        let _ = writeln!(self.members, "@location({at}) @interpolate({interpolation}) v{at}: vec4<{ty}>,");
        let _ = writeln!(self.stores, "out.v{at} = {value};");
        format!("in.v{at}")
    }
}
