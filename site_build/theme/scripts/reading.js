// Zoom, pan and keys for the reading page, which can be read without them.

const STEP = 1.5;
const PAN_STEP = 80;
const MOST_MAGNIFIED = 3; // Screen pixels to one pixel of the scan.

const stage = document.querySelector(".stage");
const sheet = stage.querySelector(".sheet");
const scan = sheet.querySelector("img");
const fullWidth = Number(sheet.dataset.width ?? scan.getAttribute("width"));
const sideBySide = matchMedia("(min-width: 56em)");

// `zoom` 1 fits the page to the stage; `x` and `y` move its centre, in screen pixels.
const view = { zoom: 1, x: 0, y: 0, turn: 0 };
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

function draw() {
  const sides = [sheet.offsetWidth, sheet.offsetHeight];
  const sideways = view.turn % 180 !== 0;
  const [width, height] = sideways ? sides.reverse() : sides;
  const fit = sideways ? Math.min(stage.clientWidth / width, stage.clientHeight / height) : 1;
  const scale = fit * view.zoom;
  const slackX = Math.max(0, (width * scale - stage.clientWidth) / 2);
  const slackY = Math.max(0, (height * scale - stage.clientHeight) / 2);
  view.x = clamp(view.x, -slackX, slackX);
  view.y = clamp(view.y, -slackY, slackY);
  const matrix = new DOMMatrix().translate(view.x, view.y).rotate(view.turn).scale(scale);
  sheet.style.transform = matrix;
  sheet.style.setProperty("--scale", scale);
  stage.classList.toggle("zoomed", view.zoom > 1);
  if (view.zoom === 1) return;
  scan.sizes = `${scan.getAttribute("width")}px`; // The browser then fetches the large image.
  if (sheet.dataset.tiles) showTiles(matrix, sheet.offsetWidth * scale * devicePixelRatio);
}

// Lays the visible IIIF tiles over the scan, once the large image has too few pixels.
const shownTiles = new Set();
function showTiles(matrix, wantedWidth) {
  const largeWidth = Number(scan.getAttribute("width"));
  if (Math.min(wantedWidth, fullWidth) <= largeWidth) return;
  const fullHeight = Number(sheet.dataset.height);
  const factor = 2 ** Math.max(0, Math.floor(Math.log2(fullWidth / wantedWidth)));
  const step = sheet.dataset.side * factor;
  const [xs, ys] = [[], []];
  for (const end of [-0.5, 0.5]) {
    const corner = { x: end * stage.clientWidth, y: end * stage.clientHeight };
    const { x, y } = matrix.inverse().transformPoint(corner);
    xs.push(clamp((x / sheet.offsetWidth + 0.5) * fullWidth, 0, fullWidth));
    ys.push(clamp((y / sheet.offsetHeight + 0.5) * fullHeight, 0, fullHeight));
  }
  const first = (ends) => Math.floor(Math.min(...ends) / step) * step;
  for (let top = first(ys); top < Math.max(...ys); top += step) {
    for (let left = first(xs); left < Math.max(...xs); left += step) {
      const [width, height] = [Math.min(step, fullWidth - left), Math.min(step, fullHeight - top)];
      const size = [Math.ceil(width / factor), Math.ceil(height / factor)];
      const src = `${sheet.dataset.tiles}/${[left, top, width, height]}/${size}/0/default.jpg`;
      if (shownTiles.has(src)) continue;
      shownTiles.add(src);
      const tile = Object.assign(new Image(), { src, alt: "", draggable: false });
      Object.assign(tile.style, {
        left: `${(100 * left) / fullWidth}%`,
        top: `${(100 * top) / fullHeight}%`,
        width: `${(100 * width) / fullWidth}%`,
        height: `${(100 * height) / fullHeight}%`,
        zIndex: 32 - Math.log2(factor),
      });
      sheet.append(tile);
    }
  }
}

function pan(x, y) {
  view.x += x;
  view.y += y;
  draw();
}

// Keeps what lies under `point` (the stage's centre by default) in its place.
function zoomBy(factor, point) {
  const box = stage.getBoundingClientRect();
  const x = point ? point.x - box.x - box.width / 2 : 0;
  const y = point ? point.y - box.y - box.height / 2 : 0;
  const most = Math.max(STEP ** 2, (MOST_MAGNIFIED * fullWidth) / sheet.offsetWidth);
  const zoom = clamp(view.zoom * factor, 1, most);
  const growth = zoom / view.zoom - 1;
  view.zoom = zoom;
  pan((view.x - x) * growth, (view.y - y) * growth);
}

const tools = {
  zoom_in: () => zoomBy(STEP),
  zoom_out: () => zoomBy(1 / STEP),
  fit: () => zoomBy(0),
  rotate() {
    Object.assign(view, { turn: (view.turn + 90) % 360, x: -view.y, y: view.x });
    draw();
  },
};
for (const button of document.querySelectorAll(".tools button")) {
  button.hidden = false;
  button.addEventListener("click", tools[button.name]);
}

const pointers = new Map();
stage.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  stage.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, event);
});
stage.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
stage.addEventListener("pointermove", (event) => {
  const before = pointers.get(event.pointerId);
  if (!before) return;
  const other = [...pointers.values()].find((pointer) => pointer !== before);
  pointers.set(event.pointerId, event);
  if (!other) return pan(event.x - before.x, event.y - before.y);
  const span = (finger) => Math.hypot(finger.x - other.x, finger.y - other.y) || 1;
  zoomBy(span(event) / span(before), other);
});
stage.addEventListener("dblclick", (event) => zoomBy(view.zoom > 1 ? 0 : STEP ** 2, event));
stage.addEventListener("wheel", (event) => {
  // Where the text lies below the scan, the wheel has to scroll to it.
  if (!event.ctrlKey && !sideBySide.matches && view.zoom === 1) return;
  event.preventDefault();
  zoomBy(Math.exp(-clamp(event.deltaY * (event.ctrlKey ? 0.01 : 0.003), -0.4, 0.4)), event);
}, { passive: false });
new ResizeObserver(draw).observe(stage);

const backwards = getComputedStyle(document.querySelector(".pager")).direction === "rtl";
const follow = (rel) => document.querySelector(`.pager [rel=${rel}]`)?.click();
const keys = {
  ArrowLeft: () => follow(backwards ? "next" : "prev"),
  ArrowRight: () => follow(backwards ? "prev" : "next"),
  "+": tools.zoom_in,
  "=": tools.zoom_in,
  "-": tools.zoom_out,
  0: tools.fit,
  Escape: tools.fit,
  r: tools.rotate,
};
const keysWhileZoomed = {
  ArrowLeft: () => pan(PAN_STEP, 0),
  ArrowRight: () => pan(-PAN_STEP, 0),
  ArrowUp: () => pan(0, PAN_STEP),
  ArrowDown: () => pan(0, -PAN_STEP),
};
document.addEventListener("keydown", (event) => {
  const selecting = event.shiftKey && event.key.startsWith("Arrow");
  if (event.altKey || event.ctrlKey || event.metaKey || selecting) return;
  if (event.target.closest("input, textarea, select, .table")) return;
  const action = (view.zoom > 1 && keysWhileZoomed[event.key]) || keys[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});
