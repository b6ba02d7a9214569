// A puddle or, with the flag FALLING, a sheet of water that pours along v.

import stagelight::mood::mood;
import stagelight::types::{Fragment, Surface};
import stagelight::view::view;

// The slope of the rings that drops make, one drop to a cell.
fn rings(point: vec2f, time: f32) -> vec2f {
    let cell = floor(point);
    let offset = point - cell - 0.5;
    let age = fract(time + dot(cell, vec2f(0.371, 0.617)) + cell.x * cell.y * 0.137);
    let past = length(offset) - age * 0.45;
    return offset * (sin(past * 60.0) * saturate(1.0 - abs(past) * 12.0) * (1.0 - age));
}

fn surface(f: Fragment) -> Surface {
    @if(FALLING) {
        // v is the time of the fall, so a pattern that moves along it at one pace speeds up and stretches as water does.
        let around = f.uv.x * 6.2831853;
        let along = f.uv.y - view.time * 1.05;
        let ropes = sin(around * 3.0 + sin(along * 17.0) * 1.4) + sin(around * 5.0 - along * 29.0) * 0.6;
        let foam = saturate(0.5 + 0.3 * ropes + 0.2 * sin(along * 53.0 + around * 2.0));
        // It parts into ropes lower down.
        let whole = smoothstep(0.0, 0.25, foam - f.uv.y * 0.5);
        let color = mix(vec3f(0.16, 0.4, 0.55), vec3f(0.9, 0.95, 1.0), foam * foam);
        return Surface(color, f.color.a * whole * (0.5 + 0.3 * foam), vec3f(-0.3, 0.95, 0.0), 0.0, 0.6, 1.0, vec3f(0.0));
    }
    @else {
        let at = f.position.xz;
        let breeze = sin(vec2f(dot(at, vec2f(5.0, 17.0)), dot(at, vec2f(-9.0, 23.0))) + view.time * vec2f(2.1, -2.7) + sin(at.yx * 3.0) * 2.0);
        let slope = breeze * 0.011 + rings(at * 2.6, view.time * 1.4) * (mood.rain * 0.9);
        // Part metal, so that it reflects more from above than real water does.
        return Surface(vec3f(0.62, 0.6, 0.58), f.color.a, normalize(vec3f(slope.x, 1.0, slope.y)), 0.88, 0.06, 1.0, vec3f(0.0));
    }
}
