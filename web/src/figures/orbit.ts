// A mesh or some lines that can be turned round. It starts as the picture that it replaces: seen
// along z, with y down. This module is loaded only when someone reaches for one.

import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  Color,
  DoubleSide,
  type Material,
  Mesh,
  OrthographicCamera,
  Scene,
  ShaderMaterial,
  Sphere,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import type { Solid } from "../protocol";

const GROUND = "#10121b";
const KEY_TURN = 0.15;
const KEYS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** Browsers allow only a few WebGL contexts, so all figures are drawn by one and copied. */
let shared: WebGLRenderer | undefined;

type Part = Mesh<BufferGeometry, Material>;

/** Draws on `canvas`, which has the picture's size, from now on. Returns a way to change the shape. */
export function orbit(canvas: HTMLCanvasElement, first: Solid): (solid: Solid) => void {
  shared ??= new WebGLRenderer({ antialias: true });
  const renderer = shared;
  const bounds = new Box3().setFromArray(floats(first)).getBoundingSphere(new Sphere());
  const [left, top, right, bottom] = first.window;
  const target = new Vector3(
    (left + right) / 2,
    (top + bottom) / 2,
    first.up ? 0 : bounds.center.z,
  );
  // A scene may grow as it plays.
  const room = first.up ? 50 : 1;
  const reach = room * Math.max(bounds.radius + target.distanceTo(bounds.center), right - target.x);
  const camera = new OrthographicCamera(-1, 1, 1, -1, 0, 2 * reach);
  camera.up.set(...(first.up ?? [0, -1, 0]));
  camera.position.copy(target).z -= reach;

  const scene = new Scene();
  scene.background = new Color(GROUND);
  let parts: Part[] = [];

  const [width, height] = [canvas.width, canvas.height];
  const controls = new OrbitControls(camera, canvas);
  // The wheel belongs to the page, and a second finger zooms.
  canvas.addEventListener("wheel", (event) => event.ctrlKey || event.stopImmediatePropagation(), {
    capture: true,
  });
  controls.target.copy(target);
  controls.update();
  const draw = (): void => {
    renderer.setDrawingBufferSize(
      width,
      height,
      Math.max(1, (devicePixelRatio * canvas.clientWidth) / width),
    );
    renderer.render(scene, camera);
    [canvas.width, canvas.height] = [renderer.domElement.width, renderer.domElement.height];
    canvas.getContext("2d")?.drawImage(renderer.domElement, 0, 0);
    canvas.dataset.turned = controls.getAzimuthalAngle().toFixed(2);
  };
  controls.addEventListener("change", draw);
  canvas.onkeydown = (event) => {
    const way = KEYS[event.key];
    if (!way) return;
    event.preventDefault();
    controls.rotateLeft(-KEY_TURN * way[0]);
    controls.rotateUp(-KEY_TURN * way[1]);
  };
  const show = (solid: Solid): void => {
    const [left, top, right, bottom] = solid.window;
    const [across, down] = [(right - left) / 2, (bottom - top) / 2];
    Object.assign(camera, { left: -across, right: across, top: down, bottom: -down });
    camera.updateProjectionMatrix();
    const old = parts;
    parts =
      solid.strokes.length > 0 ? strokes(solid) : [solid.up ? coloured(solid) : surface(solid)];
    scene.clear().add(...parts);
    draw();
    // Only now, so that their shaders are kept for the new ones.
    for (const held of old.flatMap((part) => [part.geometry, part.material])) held.dispose();
  };
  show(first);
  return show;
}

function floats(solid: Solid): Float32Array {
  return new Float32Array(solid.points.slice().buffer);
}

function triangles(solid: Solid): BufferGeometry {
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(floats(solid), 3))
    .setIndex(new BufferAttribute(new Uint32Array(solid.triangles.slice().buffer), 1));
}

/** Its colours have the lighting in them. */
function coloured(solid: Solid): Part {
  const corners = Uint8Array.from(
    { length: 3 * solid.colors.length },
    (_, at) => solid.colors[3 * Math.floor(at / 9) + (at % 3)] ?? 0,
  );
  const geometry = triangles(solid).toNonIndexed();
  geometry.setAttribute("tint", new BufferAttribute(corners, 3, true));
  const material = new ShaderMaterial({
    side: DoubleSide,
    vertexShader: `attribute vec3 tint;
      varying vec3 shade;
      void main() {
        shade = tint;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      }`,
    fragmentShader: "varying vec3 shade; void main() { gl_FragColor = vec4(shade, 1.0); }",
  });
  return new Mesh(geometry, material);
}

/** Lit from the upper left and darker with depth, as the picture is. */
function surface(solid: Solid): Part {
  const material = new ShaderMaterial({
    vertexShader: `varying vec3 seen;
      void main() {
        seen = (modelViewMatrix * vec4(position, 1.0)).xyz;
        gl_Position = projectionMatrix * vec4(seen, 1.0);
      }`,
    fragmentShader: `varying vec3 seen;
      void main() {
        float lit = max(dot(normalize(cross(dFdx(seen), dFdy(seen))), vec3(-0.4, 0.5, 0.768)), 0.0);
        float shade = (0.2 + 0.8 * lit) * (1.0 - 0.6 * gl_FragCoord.z);
        gl_FragColor = vec4(mix(vec3(16, 18, 27), vec3(244, 233, 205), shade) / 255.0, 1.0);
      }`,
  });
  return new Mesh(triangles(solid), material);
}

function strokes(solid: Solid): Part[] {
  const points = floats(solid);
  let start = 0;
  return solid.strokes.map(([count, rgb, opacity, linewidth]) => {
    const ends = points.slice(start, start + 6 * count);
    start += 6 * count;
    // A segment of no length has no direction to be drawn in.
    for (let at = 0; at < ends.length; at += 6)
      if ([0, 1, 2].every((axis) => ends[at + axis] === ends[at + axis + 3]))
        ends[at] = (ends[at] ?? 0) + 1e-4 * (solid.window[2] - solid.window[0]);
    const color = new Color(`rgb(${rgb.join(",")})`);
    const material = new LineMaterial({ color, linewidth, opacity, transparent: opacity < 1 });
    return new LineSegments2(new LineSegmentsGeometry().setPositions(ends), material);
  });
}
