//! Pictures of tiny scenes, against values worked out from their geometry. With no adapter they fail.

mod stage;

mod first_frame;
