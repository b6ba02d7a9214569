// The view as it is bound, for a shader whose `stagelight::view::view` is a copy of it.

var<uniform> view: stagelight::view::View;
