//! The paint and light that tell one part of the ship from another.

use stagelight::glam::Vec3;

use super::plan::Purpose;
use super::plating::Tile;
use crate::kit::rgb;

#[derive(Clone, Copy)]
pub(super) struct Style {
    /// What its sign says.
    pub name: &'static str,
    pub wall: Vec3,
    /// Of the band round its walls.
    pub accent: Vec3,
    pub floor: Vec3,
    pub flooring: Tile,
    /// Of its strips, signs and screens.
    pub glow: Vec3,
    /// Of its lamps.
    pub lamp: Vec3,
    /// Whether a lit trench runs down its middle, under a grating.
    pub trench: bool,
    /// Whether its far wall is a window.
    pub window: bool,
}

impl Style {
    pub fn of(purpose: Purpose) -> Self {
        use Purpose::*;
        // Wall, accent, floor, glow and lamp.
        let (name, flooring, colors) = match purpose {
            Spine(0) => ("", Tile::Tread, [0xb0b4bc, 0xc8641e, 0x727884, 0xff8a30, 0xffeedc]),
            Spine(1) | Junction => ("", Tile::Deck, [0xacb4bc, 0x2c7c8c, 0x6a7078, 0x38d0ff, 0xeef6ff]),
            Spine(_) => ("", Tile::Deck, [0xc4c8cc, 0x2a5f94, 0x606770, 0x64b4ff, 0xfff4e8]),
            Passage => ("", Tile::Tread, [0x8a949c, 0x3c6a72, 0x62666c, 0x38e0d0, 0xbfe4ff]),
            Bridge => ("BRIDGE", Tile::Deck, [0x7c8794, 0x24466e, 0x59616c, 0x48b4ff, 0xcfe2ff]),
            Reactor => ("REACTOR", Tile::Tread, [0x86868a, 0xc0601c, 0x6a6a6e, 0xff7a24, 0xffb070]),
            Cargo => ("CARGO", Tile::Tread, [0x9498a0, 0xb8901e, 0x74767c, 0xffb030, 0xffdcb0]),
            Garden => ("GARDEN", Tile::Slotted, [0xb0b8b2, 0x3e7a4a, 0x6a726e, 0x7cff9c, 0xf2ffe0]),
            Mess => ("MESS", Tile::Deck, [0xc0b8ac, 0x9c3a26, 0x746e68, 0xffb468, 0xffe0b8]),
            Cryo => ("CRYO", Tile::Deck, [0xc4d0d6, 0x3c8ca0, 0x86949c, 0x64d8ff, 0xe8f4ff]),
            Computer => ("DATA CORE", Tile::Slotted, [0x747a8a, 0x3a4480, 0x555a66, 0x6890ff, 0xa8c4ff]),
            Quarters => ("QUARTERS", Tile::Deck, [0xbcb6aa, 0x56705c, 0x6e6a64, 0xffc080, 0xffe4c4]),
        };
        let [wall, accent, floor, glow, lamp] = colors.map(rgb);
        let trench = matches!(purpose, Spine(_) | Passage | Computer | Cryo);
        let window = matches!(purpose, Passage | Bridge | Garden | Mess | Quarters);
        Self { name, wall, accent, floor, flooring, glow, lamp, trench, window }
    }
}
