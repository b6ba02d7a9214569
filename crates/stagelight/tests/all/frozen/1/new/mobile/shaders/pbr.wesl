// glTF's metallic-roughness material. To vary it, copy this file and change what `surface` returns.

import stagelight::pbr::pbr_surface;
import stagelight::types::{Fragment, Surface};

fn surface(f: Fragment) -> Surface {
    return pbr_surface(f);
}
