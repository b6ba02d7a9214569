//! A plan as text, JSON and Graphviz.

use std::fmt::{self, Display, Formatter};

use super::{Attachment, Load, Plan, Split, Status, Store};

impl Plan {
    /// The whole plan as indented JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a plan has only string keys")
    }

    /// The plan for Graphviz's `dot`: passes are boxes, grouped by GPU pass and dashed if culled, and each write makes
    /// a new version of its resource.
    pub fn to_dot(&self) -> String {
        Dot(self).to_string()
    }
}

impl Display for Plan {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (report, [width, height]) = (self.report, self.view);
        writeln!(f, "{} passes, {} culled, {} GPU passes", report.declared, report.culled, report.gpu_passes)?;
        let (shared, unshared) = (report.transient_bytes, report.transient_bytes_unshared);
        writeln!(f, "{shared} transient bytes at {width}x{height}; {unshared} if none were shared\n")?;
        for (index, gpu_pass) in self.gpu_passes.iter().enumerate() {
            let names: Vec<_> = gpu_pass.passes.iter().map(|&pass| self.passes[pass].name.as_str()).collect();
            writeln!(f, "{index}: {} {}", format!("{:?}", gpu_pass.kind).to_lowercase(), names.join(", "))?;
            for color in &gpu_pass.colors {
                writeln!(f, "    color {color}")?;
            }
            if let Some(depth) = &gpu_pass.depth {
                writeln!(f, "    depth {depth}")?;
            }
            if let Some(split) = &gpu_pass.split {
                writeln!(f, "    not merged: {split}")?;
            }
        }
        for pass in self.passes.iter().filter(|pass| pass.gpu_pass.is_none()) {
            writeln!(f, "{}: {}", pass.name, pass.status)?;
        }
        for (index, slot) in self.slots.iter().enumerate() {
            writeln!(f, "slot {index}: {} bytes, {}", slot.bytes, slot.usage.join(" | "))?;
            for resource in slot.resources.iter().map(|&resource| &self.resources[resource]) {
                let [first, last] = resource.lifetime.unwrap_or_default();
                writeln!(f, "    {} in GPU passes {first} to {last}", resource.name)?;
            }
        }
        Ok(())
    }
}

impl Display for Attachment {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.name)?;
        if (self.mip, self.layer) != (0, 0) {
            write!(f, " (mip {}, layer {})", self.mip, self.layer)?;
        }
        f.write_str(match self.load {
            Load::Load => ": load",
            Load::Clear(_) => ": clear",
            Load::DontCare => ": don't care",
        })?;
        if let Some(into) = &self.resolve {
            write!(f, ", resolve into {into}")?;
        }
        f.write_str(if self.store == Store::Store { ", store" } else { ", discard" })
    }
}

impl Display for Status {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Runs => "runs",
            Self::ActionsOnly => "only clears or resolves",
            Self::Disabled => "off",
            Self::NoWork => "culled, as it has no work",
            Self::Unused => "culled, as nothing needs what it writes",
        })
    }
}

impl Display for Split {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::NotOptimized => f.write_str("optimisation is off"),
            Self::Kind => f.write_str("only two render passes or two compute passes merge"),
            Self::Attachments => f.write_str("the attachments differ"),
            Self::SubsetNotAllowed => f.write_str("the pass with fewer attachments does not allow this subset merge"),
            Self::NoIndependentBlend => f.write_str("masking a colour target needs independent blending"),
            Self::Clears(name) => write!(f, "it clears {name}"),
            Self::Resolved(name) => write!(f, "{name} is resolved first"),
            Self::Hazard(name) => write!(f, "one writes {name} and the other uses it"),
        }
    }
}

struct Dot<'a>(&'a Plan);

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n"))
}

impl Display for Dot<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let plan = self.0;
        writeln!(f, "digraph frame {{\n  rankdir=LR;")?;
        for (index, gpu_pass) in plan.gpu_passes.iter().enumerate() {
            let members: String = gpu_pass.passes.iter().map(|pass| format!(" p{pass};")).collect();
            writeln!(f, "  subgraph cluster_{index} {{ label=\"GPU pass {index}\";{members} }}")?;
        }
        let version_node = |f: &mut Formatter, index: usize, version: u32| {
            let resource = &plan.resources[index];
            let outlines = 1 + u32::from(resource.imported);
            writeln!(f, "  r{index}_{version} [label={}, peripheries={outlines}];", quoted(&resource.name))
        };
        let mut versions: Vec<Option<u32>> = vec![None; plan.resources.len()];
        for (index, pass) in plan.passes.iter().enumerate().filter(|(_, pass)| pass.status != Status::Disabled) {
            let style = if pass.gpu_pass.is_some() { "solid" } else { "dashed" };
            writeln!(f, "  p{index} [shape=box, style={style}, label={}];", quoted(&pass.name))?;
            for &resource in &pass.reads {
                if versions[resource].is_none() {
                    version_node(f, resource, 0)?;
                }
                writeln!(f, "  r{resource}_{} -> p{index} [style={style}];", versions[resource].get_or_insert(0))?;
            }
            for &resource in &pass.writes {
                let version = versions[resource].unwrap_or(0) + 1;
                versions[resource] = Some(version);
                version_node(f, resource, version)?;
                writeln!(f, "  p{index} -> r{resource}_{version} [style={style}];")?;
            }
        }
        writeln!(f, "}}")
    }
}
