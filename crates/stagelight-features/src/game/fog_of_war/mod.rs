//! Fog of war: what the player cannot see is darkened.

mod passes;
mod sight;

use glam::{UVec2, Vec2, Vec3};
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{Feature, Flag, Frame, Hook, Lowering, Registry, SharedId};
use stagelight_scene::SceneError;

use crate::common::area::Area;
use crate::common::checks::{check_count, check_numbers, require, write_look};
use crate::common::hook_points::{REVEALED, UNLIT_COLOR};
use crate::common::on_demand::OnDemand;

/// Something that sees all round it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sight {
    /// Where it is. Its height does not count.
    pub position: Vec3,
    /// How far it sees, in metres.
    pub radius: f32,
}

impl Sight {
    /// An eye at `position` that sees for `radius` metres.
    pub fn new(position: Vec3, radius: f32) -> Self {
        Self { position, radius }
    }
}

/// The command `<UpdateFogOfWar/>`, after which every surface is darkened where the game's grid says that it is unseen.
///
/// Nothing is fogged until [`cover`](Self::cover) is called. Under the flag `FOG_OF_WAR`, a shader can call
/// `stagelight::fog_of_war::visibility(position)` and `fogged(color, position)`.
pub struct FogOfWar {
    /// What an unseen colour is multiplied by, in linear RGB.
    pub tint: Vec3,
    /// How much of its saturation an unseen colour loses, from 0 to 1.
    pub desaturation: f32,
    /// The seconds that a change takes to be 95% done.
    pub fade_seconds: f32,
    area: Option<Area>,
    cells: UVec2,
    grid: Vec<u8>,
    blockers: Vec<bool>,
    sweep: sight::Sweep,
    map: passes::Map,
    look: SharedId,
    covers: Flag,
    command: OnDemand,
}

impl Default for FogOfWar {
    fn default() -> Self {
        Self {
            tint: Vec3::new(0.19, 0.25, 0.40),
            desaturation: 0.4,
            fade_seconds: 0.4,
            area: None,
            cells: UVec2::ZERO,
            grid: Vec::new(),
            blockers: Vec::new(),
            sweep: sight::Sweep::default(),
            map: passes::Map::default(),
            look: SharedId::default(),
            covers: Flag::default(),
            command: OnDemand::default(),
        }
    }
}

impl FogOfWar {
    /// The cells along each side of the grid that [`cover`](Self::cover) makes.
    pub const DEFAULT_CELLS: u32 = 128;
    /// The most cells along a side.
    pub const MAX_CELLS: u32 = 512;
    /// The most sights in one call of [`fill_from_sight`](Self::fill_from_sight).
    pub const MAX_SIGHTS: usize = 16_384;

    /// Lays a grid of 128x128 unseen cells over an area, with no blockers. Beyond it, its edge cells go on.
    pub fn cover(&mut self, area: Area) -> Result<(), SceneError> {
        self.cover_with_cells(area, [Self::DEFAULT_CELLS; 2])
    }

    /// As [`cover`](Self::cover), with this many cells along x and z.
    pub fn cover_with_cells(&mut self, area: Area, cells: [u32; 2]) -> Result<(), SceneError> {
        area.check()?;
        require(cells.iter().all(|side| (1..=Self::MAX_CELLS).contains(side)), || {
            format!("a fog grid cannot be {}x{}; a side has from 1 to {} cells", cells[0], cells[1], Self::MAX_CELLS)
        })?;
        let count = (cells[0] * cells[1]) as usize;
        (self.area, self.cells, self.grid, self.blockers) =
            (Some(area), cells.into(), vec![0; count], vec![false; count]);
        self.map.restart();
        Ok(())
    }

    /// Removes the grid, and so the fog.
    pub fn uncover(&mut self) {
        (self.area, self.cells, self.grid, self.blockers) = Default::default();
    }

    /// What the grid covers, if there is one.
    pub fn area(&self) -> Option<Area> {
        self.area
    }

    /// The cells along x and z.
    pub fn cells(&self) -> [u32; 2] {
        self.cells.into()
    }

    /// Each cell's visibility, from 0 for unseen to 255 for seen. Rows run along x, starting at the least z.
    pub fn grid(&self) -> &[u8] {
        &self.grid
    }

    /// Replaces the [`grid`](Self::grid).
    pub fn set_grid(&mut self, visibility: &[u8]) -> Result<(), SceneError> {
        self.check_length(visibility.len())?;
        self.grid.copy_from_slice(visibility);
        Ok(())
    }

    /// Says which cells stop sight, in the order of the [`grid`](Self::grid). A blocker is itself seen.
    pub fn set_blockers(&mut self, blockers: &[bool]) -> Result<(), SceneError> {
        self.check_length(blockers.len())?;
        self.blockers.copy_from_slice(blockers);
        Ok(())
    }

    /// Makes blockers of the cells whose centres are within `radius` metres of a point: a tree or a rock.
    pub fn block_circle(&mut self, center: Vec3, radius: f32) -> Result<(), SceneError> {
        let area = self.covered()?;
        check_numbers("blocker", center.extend(radius).to_array())?;
        let (center, per_metre) = (area.uv(center) * self.cells.as_vec2(), self.cells.as_vec2() / area.size());
        let (low, high) = ((center - radius * per_metre).as_uvec2(), (center + radius * per_metre).ceil().as_uvec2());
        for y in low.y..high.y.min(self.cells.y) {
            for x in low.x..high.x.min(self.cells.x) {
                let offset = (UVec2::new(x, y).as_vec2() + 0.5 - center) / per_metre;
                self.blockers[(y * self.cells.x + x) as usize] |= offset.length() <= radius;
            }
        }
        Ok(())
    }

    /// Replaces the grid with what these eyes see past the blockers. The cell that an eye is in never blocks it.
    pub fn fill_from_sight(&mut self, sights: &[Sight]) -> Result<(), SceneError> {
        let area = self.covered()?;
        check_count("sights", sights.len(), Self::MAX_SIGHTS)?;
        check_numbers("sight", sights.iter().flat_map(|sight| sight.position.extend(sight.radius).to_array()))?;
        self.grid.fill(0);
        let mut cells = sight::Cells { area, count: self.cells, seen: &mut self.grid, blockers: &self.blockers };
        for sight in sights.iter().filter(|sight| sight.radius > 0.0) {
            self.sweep.reveal(&mut cells, sight);
        }
        Ok(())
    }

    /// Whether the cell at a point is at least half seen, for hiding enemies. With no grid, everything is.
    pub fn is_visible(&self, position: Vec3) -> bool {
        self.area.is_none_or(|area| {
            let cell = (area.uv(position).max(Vec2::ZERO) * self.cells.as_vec2()).as_uvec2().min(self.cells - 1);
            self.grid[(cell.y * self.cells.x + cell.x) as usize] >= 128
        })
    }

    fn covered(&self) -> Result<Area, SceneError> {
        self.area.ok_or_else(|| SceneError::Invalid("the fog of war has no grid; call FogOfWar::cover first".into()))
    }

    fn check_length(&self, length: usize) -> Result<(), SceneError> {
        self.covered()?;
        require(length == self.grid.len(), || {
            let UVec2 { x, y } = self.cells;
            format!("the fog grid is {x}x{y} and so takes {} values, not {length}", self.grid.len())
        })
    }
}

impl Feature for FogOfWar {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "fog_of_war", "fog_of_war_passes");
        self.look = registry.shared("fog_of_war");
        self.map.register(registry);
        self.covers = registry.flag("FOG_OF_WAR_GRID");
        let when = "FOG_OF_WAR && FOG_OF_WAR_GRID";
        registry.hook(Hook::Color, 200, when, "stagelight::fog_of_war::fog_surface");
        registry.hook(Hook::Custom(&UNLIT_COLOR), 200, when, "stagelight::fog_of_war::fog_unlit");
        registry.hook(Hook::Custom(&REVEALED), 200, when, "stagelight::fog_of_war::reveal");
        self.command = OnDemand::new(registry, "UpdateFogOfWar", &[]);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        if !self.command.is_wanted(lowering) {
            return Ok(());
        }
        self.map.lower(lowering);
        lowering.set_flag("FOG_OF_WAR", true);
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.command.note(frame, "the fog of war", self.area.is_some());
        frame.set_flag(self.covers, self.area.is_some());
        if let Some(area) = self.area {
            write_look(frame, self.look, "FogOfWar", [area.mapping(), self.tint.extend(self.desaturation)]);
        }
    }

    fn forget_gpu(&mut self) {
        self.map.restart();
    }
}
