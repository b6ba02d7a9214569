//! The deck's floor plan: a spine from the reactor to the bridge, with rooms and side passages along it.

use stagelight::glam::{Affine3A, Quat, Vec3, vec3};

use crate::kit::Random;

/// Metres across a corridor, walls included.
pub(super) const CORRIDOR: f32 = 4.0;
/// Metres along the spine from one junction to the next: a wide room and a narrow one.
const SECTION: f32 = 16.0;
const SECTIONS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// A section of the spine, counted from aft.
    Spine(usize),
    Junction,
    /// A side passage, which ends at a window.
    Passage,
    Bridge,
    Reactor,
    Cargo,
    Garden,
    Mess,
    Cryo,
    Computer,
    Quarters,
}

/// A box of air, with its own floor, ceiling and half of each wall. In its own frame the middle of the floor is the
/// origin, and the way in is at +Z.
#[derive(Clone, Copy, Debug)]
pub(super) struct Space {
    pub purpose: Purpose,
    pub centre: Vec3,
    /// Degrees about Y.
    pub yaw: f32,
    pub size: Vec3,
}

impl Space {
    pub fn world(&self) -> Affine3A {
        Affine3A::from_rotation_translation(Quat::from_rotation_y(self.yaw.to_radians()), self.centre)
    }

    /// The point so many metres in from the middle of its entrance.
    pub fn inside(&self, metres: f32) -> Vec3 {
        self.world().transform_point3(Vec3::Z * (self.size.z / 2.0 - metres))
    }

    pub fn is_room(&self) -> bool {
        !matches!(self.purpose, Purpose::Spine(_) | Purpose::Junction | Purpose::Passage)
    }
}

/// The spine runs from the reactor's door at the origin to the bridge, along -Z.
pub(super) fn plan(random: &mut Random) -> Vec<Space> {
    use Purpose::*;
    let mut dealt = |kinds: [Purpose; 3]| {
        let mut deck = [kinds, kinds].concat();
        for last in 1..deck.len() {
            deck.swap(last, random.below(last + 1));
        }
        deck
    };
    let (wide, narrow) = (dealt([Cargo, Garden, Mess]), dealt([Cryo, Computer, Quarters]));
    let on_spine = |purpose, z: f32, yaw, size| Space { purpose, centre: Vec3::Z * z, yaw, size };
    let beside = |purpose, side: f32, z: f32, size: Vec3| Space {
        purpose,
        centre: vec3(side * (CORRIDOR + size.z) / 2.0, 0.0, z),
        yaw: -90.0 * side,
        size,
    };
    let mut spaces = vec![on_spine(Reactor, 7.0, 180.0, vec3(14.0, 6.4, 14.0))];
    let mut aft = 0.0;
    for section in 0..SECTIONS {
        spaces.push(on_spine(Spine(section), aft - SECTION / 2.0, 0.0, vec3(CORRIDOR, 3.2, SECTION)));
        for (index, side) in [(2 * section, -1.0), (2 * section + 1, 1.0)] {
            let mut pair = [(wide[index], 10.0), (narrow[index], 6.0)];
            pair.rotate_left(random.below(2));
            let mut edge = aft;
            for (purpose, width) in pair {
                let height = if purpose == Cargo { 5.2 } else { 3.4 };
                spaces.push(beside(purpose, side, edge - width / 2.0, vec3(width, height, random.pick(&[8.0, 10.0]))));
                edge -= width;
            }
        }
        aft -= SECTION;
        if section + 1 < SECTIONS {
            let z = aft - CORRIDOR / 2.0;
            spaces.push(on_spine(Junction, z, 0.0, vec3(CORRIDOR, 3.2, CORRIDOR)));
            spaces.extend([-1.0, 1.0].map(|side| beside(Passage, side, z, vec3(CORRIDOR, 3.2, 12.0))));
            aft -= CORRIDOR;
        }
    }
    spaces.push(on_spine(Bridge, aft - 5.0, 0.0, vec3(14.0, 4.0, 10.0)));
    spaces
}
