//! The joint matrices and bounds of every skin that has moved, computed across threads when there are enough.

use std::cell::RefCell;

use glam::{Affine3A, Vec3A, Vec4};

use crate::Scene;
use crate::geometry::{Extent, rows};
use crate::handle::NONE;
use crate::object::DEFORMED;
use crate::skin::SkinEntry;

/// Rows that one thread poses without sharing: 1,024 joints, about 10 microseconds of work.
const ROWS_A_TASK: usize = 3 * 1024;
/// Waking other threads and fetching their rows from their caches costs about as much as posing this many rows.
const FEWEST_SHARED_ROWS: usize = 16 * ROWS_A_TASK;

thread_local! {
    static PALETTE: RefCell<Vec<Affine3A>> = const { RefCell::new(Vec::new()) };
}

/// One skin to pose, and what came of it.
#[derive(Clone, Copy)]
struct Job {
    skin: u32,
    first_row: usize,
    /// Where its objects' bounds start.
    first_extent: usize,
    changed: bool,
    mirrored: bool,
    anchor: Vec3A,
}

/// Scratch, kept so that a frame allocates nothing.
#[derive(Default)]
pub(crate) struct Posing {
    jobs: Vec<Job>,
    extents: Vec<Extent>,
}

impl Scene {
    /// Writes the matrices of each skin whose joints may have moved, and measures its objects while they are at hand.
    pub(crate) fn pose_skins(&mut self) {
        let Posing { mut jobs, mut extents } = std::mem::take(&mut self.skins.posing);
        let mut moved_rows = 0;
        for slot in self.skins.pending.drain(..) {
            let entries = &mut self.skins.entries;
            let Some(skin) = entries.id_at(slot).map(|id| &mut entries[id]).filter(|skin| skin.listed) else {
                continue;
            };
            skin.listed = false;
            moved_rows += skin.rows().len();
            jobs.push(Job {
                skin: slot,
                first_row: skin.offset as usize,
                first_extent: 0,
                changed: false,
                mirrored: false,
                anchor: Vec3A::ZERO,
            });
        }
        jobs.sort_unstable_by_key(|job| job.first_row);
        for job in &mut jobs {
            job.first_extent = extents.len();
            extents.resize(extents.len() + self.skins.entries.at(job.skin).objects.len(), Extent::EMPTY);
        }
        if let Some(first_row) = jobs.first().map(|job| job.first_row) {
            let mut stored = std::mem::take(&mut self.deform.rows);
            self.pose_jobs(&mut jobs, &mut stored[first_row..], &mut extents, moved_rows >= FEWEST_SHARED_ROWS);
            self.deform.rows = stored;
        }
        for job in jobs.drain(..) {
            self.finish_job(job, &extents[job.first_extent..]);
        }
        extents.clear();
        self.skins.posing = Posing { jobs, extents };
    }

    /// `stored` and `extents` start at the first job's.
    fn pose_jobs(&self, jobs: &mut [Job], stored: &mut [Vec4], extents: &mut [Extent], shares: bool) {
        let (first, middle) = (jobs[0], jobs[jobs.len() / 2]);
        if shares && middle.first_row - first.first_row >= ROWS_A_TASK {
            let (jobs, stored) =
                (jobs.split_at_mut(jobs.len() / 2), stored.split_at_mut(middle.first_row - first.first_row));
            let extents = extents.split_at_mut(middle.first_extent - first.first_extent);
            rayon::join(
                || self.pose_jobs(jobs.0, stored.0, extents.0, true),
                || self.pose_jobs(jobs.1, stored.1, extents.1, true),
            );
            return;
        }
        PALETTE.with_borrow_mut(|palette| {
            for job in jobs {
                let skin = self.skins.entries.at(job.skin);
                job.anchor = skin.palette(|node| self.tree.placement(node), palette);
                for (stored, matrix) in
                    stored[job.first_row - first.first_row..].as_chunks_mut::<3>().0.iter_mut().zip(&*palette)
                {
                    let rows = rows(matrix);
                    job.changed = job.changed || *stored != rows;
                    *stored = rows;
                }
                let first_joint = skin.joints.iter().position(|&joint| joint != NONE);
                job.mirrored = first_joint.is_some_and(|joint| palette[joint].matrix3.determinant() < 0.0);
                for (extent, &slot) in extents[job.first_extent - first.first_extent..].iter_mut().zip(&skin.objects) {
                    *extent = self.objects.entries.at(slot).measure(&self.meshes, &[], Some(palette));
                }
            }
        });
    }

    fn finish_job(&mut self, job: Job, extents: &[Extent]) {
        let skin: &mut SkinEntry = self.skins.entries.at_mut(job.skin);
        (skin.mirrored, skin.anchor) = (job.mirrored, job.anchor);
        if job.changed {
            self.changes.note_deform(skin.rows());
        }
        for (&slot, &extent) in skin.objects.iter().zip(extents) {
            let object = self.objects.entries.at_mut(slot);
            if !object.skinned {
                continue;
            }
            object.posed = extent;
            if object.morphed {
                // Its weights are among the rows that the threads were writing, so it is measured again here.
                let weights = self.deform.weights(self.tree.nodes.at(object.node).morph.as_deref());
                PALETTE.with_borrow_mut(|palette| {
                    skin.palette(|node| self.tree.placement(node), palette);
                    object.posed = object.measure(&self.meshes, weights, Some(palette));
                });
            }
            self.objects.touch(slot, if job.changed { DEFORMED } else { 0 });
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Mat4, Vec3};

    use super::*;
    use crate::{Material, Skin, shapes};
    use stagelight_assets::Transform;

    #[test]
    fn skins_posed_across_threads_each_follow_their_own_joints() {
        const JOINTS: usize = 64;
        let (mut scene, mut mesh) = (Scene::default(), shapes::cube(Vec3::ONE));
        (mesh.joints[0], mesh.weights[0]) =
            (vec![[63, 0, 0, 0]; mesh.positions.len()], vec![Vec4::X; mesh.positions.len()]);
        let (mesh, material) = (scene.add_mesh(mesh).unwrap(), scene.add_material(Material::pbr()).unwrap());
        let figures = (0..FEWEST_SHARED_ROWS / (3 * JOINTS) + 3).map(|index| {
            let node = scene.spawn(mesh, material, Transform::from_xyz(index as f32, 0.0, 0.0)).unwrap();
            let object = scene.objects(node).unwrap().next().unwrap();
            scene
                .set_skin(&[object], &Skin::new(vec![node; JOINTS], vec![Mat4::from_translation(Vec3::Y); JOINTS]))
                .unwrap();
            object
        });
        let figures: Vec<_> = figures.collect();
        scene.update();
        for (index, object) in figures.into_iter().enumerate() {
            let last_joint = scene.object_rows()[object.index()].skin_offset as usize + 3 * (JOINTS - 1);
            assert_eq!(scene.deform_rows()[last_joint], Vec4::new(1.0, 0.0, 0.0, index as f32));
            assert_eq!(scene.object_bounds(object.index() as u32).center(), Vec3::new(index as f32, 1.0, 0.0));
        }
    }
}
