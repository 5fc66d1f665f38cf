// A mesh or some lines that can be turned round. It starts as the picture that it replaces: seen
// along z, with y down. This module is loaded only when someone reaches for one.

import {
  BufferAttribute,
  BufferGeometry,
  Color,
  Mesh,
  type Object3D,
  OrthographicCamera,
  Scene,
  ShaderMaterial,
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

/** Draws on `canvas`, which has the picture's size, from now on. */
export function orbit(canvas: HTMLCanvasElement, solid: Solid): void {
  shared ??= new WebGLRenderer({ antialias: true });
  const renderer = shared;
  const points = new Float32Array(solid.points.slice().buffer);
  const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(points, 3));
  geometry.computeBoundingSphere();
  const { center, radius } = geometry.boundingSphere ?? { center: new Vector3(), radius: 1 };

  const [left, top, right, bottom] = solid.window;
  const [across, down] = [(right - left) / 2, (bottom - top) / 2];
  const target = new Vector3(left + across, top + down, center.z);
  const reach = Math.max(radius + target.distanceTo(center), across);
  const camera = new OrthographicCamera(-across, across, down, -down, 0, 2 * reach);
  camera.up.set(0, -1, 0);
  camera.position.copy(target).z -= reach;

  const scene = new Scene();
  scene.background = new Color(GROUND);
  for (const part of solid.strokes.length > 0 ? strokes(solid, points) : [surface(solid, geometry)])
    scene.add(part);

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
  draw();
}

/** Lit from the upper left and darker with depth, as the picture is. */
function surface(solid: Solid, geometry: BufferGeometry): Object3D {
  geometry.setIndex(new BufferAttribute(new Uint32Array(solid.triangles.slice().buffer), 1));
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
  return new Mesh(geometry, material);
}

function strokes(solid: Solid, points: Float32Array): Object3D[] {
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
