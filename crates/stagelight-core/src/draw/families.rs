//! Materials that differ only in their values and, on a device with arrays of bindings, their images. Where there are
//! many, they share their states, and so their draws.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stagelight_assets::{AlphaMode, AlphaUse, Sampler, TextureData, TextureKind, fingerprint};
use stagelight_scene::render::{Change, Changes, Journal};
use stagelight_scene::{Material, MaterialId, Scene, TextureId};

use super::material_facts::{is_transmissive, material_flags};
use crate::shader::{FlagSet, Shaders, TEXTURES_AN_ARRAY};

/// A uniform is cheaper to read than a table, so a family shares only from this size on. Blended draws are sorted by
/// distance, and two materials are enough to break every one of their batches.
const FEWEST_OPAQUE: usize = 128;
const FEWEST_BLENDED: usize = 4;

/// Whose textures and values a state binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Material(MaterialId),
    Family(u32),
}

impl Owner {
    const FAMILY: u32 = 1 << 31;

    pub fn is_family(key: u32) -> bool {
        key & Self::FAMILY != 0
    }

    /// What the journals call it. A material's is its index.
    pub fn key(self) -> u32 {
        match self {
            Self::Material(id) => id.index() as u32,
            Self::Family(index) => index | Self::FAMILY,
        }
    }
}

/// It has no id if its image may be any.
type Texture = (String, Option<TextureId>, Option<Sampler>, Option<bool>, AlphaUse);

/// All of a material but its values.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Traits {
    /// Families that would be one but for the length of an array are numbered.
    number: u32,
    shader: String,
    class: String,
    flags: FlagSet,
    textures: Vec<Texture>,
}

impl Traits {
    /// `None` for a material that takes anything from another.
    fn of(scene: &Scene, material: &Material, shaders: &mut Shaders, has_arrays: bool) -> Option<Self> {
        let (shader, mut flags) = (material.shader.clone().filter(|_| material.link.is_none())?, FlagSet::default());
        material_flags(material, shaders, &mut flags);
        let opacity = material.uniform_value("base_color").map_or(1.0, |color| color.w);
        let textures = material.textures.iter().map(|(name, slot)| {
            let is_image = |data: &TextureData| data.kind != TextureKind::Cube && !data.levels.is_empty();
            let is_loose = has_arrays && scene.texture(slot.texture).is_ok_and(is_image);
            (
                name.clone(),
                (!is_loose).then_some(slot.texture),
                slot.sampler,
                slot.srgb,
                AlphaUse::of(name, material.alpha, opacity),
            )
        });
        Some(Self { number: 0, shader, class: material.class.clone(), flags, textures: textures.collect() })
    }
}

/// One place in a family's arrays of textures.
#[derive(Default)]
struct Seat {
    images: Vec<TextureId>,
    /// It is free if there are none.
    members: BTreeSet<MaterialId>,
}

struct Family {
    traits: Arc<Traits>,
    /// A hash of the traits that pick a variant.
    look: u64,
    seats: Vec<Seat>,
    count: usize,
    /// Once true it stays so.
    shares: bool,
}

impl Family {
    fn members(&self) -> impl Iterator<Item = MaterialId> {
        self.seats.iter().flat_map(|seat| seat.members.iter().copied())
    }

    fn seat_for(&self, images: &[TextureId]) -> Option<usize> {
        let free = || self.seats.iter().position(|seat| seat.members.is_empty());
        let new = || Some(self.seats.len()).filter(|count| *count < TEXTURES_AN_ARRAY as usize);
        self.seats.iter().position(|seat| seat.images == images).or_else(free).or_else(new)
    }
}

/// A family and a seat in it.
type Place = (u32, usize);

#[derive(Default)]
pub(crate) struct Families {
    /// The owners for which what was chosen or bound no longer holds.
    pub reshaped: Journal,
    /// The owners whose values or images have changed.
    pub edited: Journal,
    families: Vec<Option<Family>>,
    free: Vec<u32>,
    by_traits: FxHashMap<Arc<Traits>, u32>,
    /// By material index: whose it is, and where it is.
    places: Vec<Option<(MaterialId, Option<Place>)>>,
}

impl Families {
    pub fn update(&mut self, scene: &Scene, changes: &Changes, shaders: &mut Shaders, has_arrays: bool) {
        for &(id, change) in &changes.materials {
            self.edited.note(id.index() as u32);
            if change == Change::Values {
                continue;
            }
            self.places.resize(self.places.len().max(id.index() + 1), None);
            let material = scene.material(id).ok();
            // Before it leaves, so that a family of one outlasts a change to that one's values.
            let family = material.and_then(|it| Some(self.join(id, it, Traits::of(scene, it, shaders, has_arrays)?)));
            if let Some((before, left)) =
                std::mem::replace(&mut self.places[id.index()], material.map(|_| (id, family)))
            {
                self.reshaped.note(Owner::Material(id).key());
                if let Some(left) = left.filter(|left| (before, Some(*left)) != (id, family)) {
                    self.leave(before, left);
                }
            }
        }
    }

    fn join(&mut self, id: MaterialId, material: &Material, mut traits: Traits) -> Place {
        let images: Vec<TextureId> = material.textures.iter().map(|(_, slot)| slot.texture).collect();
        let (index, seat, family) = loop {
            let index = self.by_traits.get(&traits).copied().unwrap_or_else(|| self.found(traits.clone()));
            let family = self.families[index as usize].as_mut().expect("it is listed by its traits");
            match family.seat_for(&images) {
                Some(seat) => break (index, seat, family),
                None => traits.number += 1,
            }
        };
        let was_plain = family.seats.len() == 1;
        family.seats.resize_with(family.seats.len().max(seat + 1), Seat::default);
        let own = &mut family.seats[seat];
        if own.members.is_empty() {
            own.images = images;
            self.edited.note(Owner::Family(index).key());
        }
        family.count += usize::from(own.members.insert(id));
        let is_blended = material.alpha == AlphaMode::Blend || is_transmissive(material);
        let shares = family.shares || family.count >= if is_blended { FEWEST_BLENDED } else { FEWEST_OPAQUE };
        if std::mem::replace(&mut family.shares, shares) != shares || (shares && was_plain && seat > 0) {
            self.reshaped.note(Owner::Family(index).key());
            for member in family.members() {
                self.reshaped.note(Owner::Material(member).key());
            }
        }
        (index, seat)
    }

    /// Starts a family with no members.
    fn found(&mut self, traits: Traits) -> u32 {
        let (index, traits) = (self.free.pop().unwrap_or(self.families.len() as u32), Arc::new(traits));
        let look = fingerprint((&traits.shader, &traits.class, &traits.flags));
        self.families.resize_with(self.families.len().max(index as usize + 1), || None);
        self.families[index as usize] =
            Some(Family { traits: traits.clone(), look, seats: Vec::new(), count: 0, shares: false });
        self.by_traits.insert(traits, index);
        index
    }

    fn leave(&mut self, id: MaterialId, (index, seat): Place) {
        let Some(family) = &mut self.families[index as usize] else { return };
        family.count -= usize::from(family.seats[seat].members.remove(&id));
        if family.count == 0 {
            self.by_traits.remove(&family.traits);
            self.families[index as usize] = None;
            self.free.push(index);
            self.reshaped.note(Owner::Family(index).key());
        } else if family.seats[seat].members.is_empty() {
            // Its bind groups must let go of those images.
            self.edited.note(Owner::Family(index).key());
        }
    }

    fn place(&self, id: MaterialId) -> Option<Place> {
        self.places.get(id.index())?.filter(|(known, _)| *known == id)?.1
    }

    fn family(&self, index: u32) -> Option<&Family> {
        self.families.get(index as usize)?.as_ref()
    }

    pub fn of(&self, id: MaterialId) -> Option<u32> {
        Some(self.place(id)?.0)
    }

    /// A material's place in its family's arrays of textures.
    pub fn seat(&self, id: MaterialId) -> u32 {
        self.place(id).map_or(0, |(_, seat)| seat as u32)
    }

    /// A number that materials share if they are drawn by the same variants.
    pub fn look(&self, id: MaterialId) -> Option<u64> {
        let family = self.family(self.of(id)?)?;
        Some(family.look ^ u64::from(family.shares))
    }

    /// The names of the textures whose images may differ among a family's members.
    pub fn varied_textures(&self, family: u32) -> impl Iterator<Item = &str> {
        let textures =
            self.family(family).into_iter().filter(|it| it.seats.len() > 1).flat_map(|it| &it.traits.textures);
        textures.filter(|(_, image, ..)| image.is_none()).map(|(name, ..)| name.as_str())
    }

    /// A material from each of a family's seats.
    pub fn seated(&self, family: u32, scene: &Scene) -> Vec<Option<MaterialId>> {
        let seats = self.family(family).into_iter().flat_map(|family| &family.seats);
        let seated: Vec<_> =
            seats.map(|seat| seat.members.iter().copied().find(|id| scene.material(*id).is_ok())).collect();
        if seated.is_empty() { vec![None] } else { seated }
    }

    /// A material's family, if that shares.
    pub fn sharing(&self, id: MaterialId) -> Option<u32> {
        self.of(id).filter(|index| self.family(*index).is_some_and(|family| family.shares))
    }

    pub fn members(&self, family: u32) -> impl Iterator<Item = MaterialId> {
        self.family(family).into_iter().flat_map(Family::members)
    }

    /// A material to take an owner's textures from.
    pub fn material(&self, owner: Owner, scene: &Scene) -> Option<MaterialId> {
        match owner {
            Owner::Material(id) => Some(id),
            Owner::Family(family) => self.members(family).find(|id| scene.material(*id).is_ok()),
        }
    }

    /// One more than the highest index that a material has had.
    pub fn index_count(&self) -> usize {
        self.places.len()
    }
}
