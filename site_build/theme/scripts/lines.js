// Lights a line in both the text and the scan, and marks on the scan what a search found.

const STILL = 5; // Screen pixels. A pointer that moves further is dragging.
const SURROUNDINGS = 0.5; // Of a line's thickness, shown around it in a glimpse.

const overlay = sheet.querySelector(".lines");
const outlines = [...(overlay?.children ?? [])];
const writtenAt = (line) => [...document.querySelectorAll(`.transcript [data-line="${line}"]`)];
const glimpse = Object.assign(document.createElement("div"), { className: "glimpse", hidden: true });

let chosen = -1; // The line that was last clicked, tapped or found. It is lit while no other is.

// The number of the line that an element of the text or the scan belongs to, or -1.
function lineOf(element) {
  return Number(element?.closest(".transcript [data-line]")?.dataset.line ?? outlines.indexOf(element));
}

function light(line) {
  for (const each of document.querySelectorAll(".lit")) each.classList.remove("lit");
  if (!outlines[line]) return;
  for (const each of [outlines[line], ...writtenAt(line)]) each.classList.add("lit");
}

function choose(line) {
  light((chosen = line));
  showGlimpse();
}

function svgElement(tag, attributes) {
  const made = document.createElementNS(overlay.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

function isInSight(element, frame = document.body) {
  const [box, around] = [element, frame].map((each) => each.getBoundingClientRect());
  const top = Math.max(around.top, document.querySelector(".bar")?.getBoundingClientRect().bottom ?? 0);
  const isAcross = box.right > around.left && box.left < around.right;
  return isAcross && box.bottom > top && box.top < Math.min(around.bottom, innerHeight);
}

// On a narrow screen the text lies below the scan. While only one side of the chosen line is in
// sight, the other is shown at the foot of the screen, and the reader keeps their place.
function showGlimpse() {
  const [outline, written] = [outlines[chosen], writtenAt(chosen)];
  const onScan = outline && isInSight(outline, stage);
  glimpse.hidden = sideBySide.matches || !outline || onScan === written.some((each) => isInSight(each));
  if (!glimpse.hidden) glimpse.replaceChildren(onScan ? copyOfText(written) : copyOfScan(outline));
}

function copyOfText(written) {
  const copy = Object.assign(document.createElement("div"), { dir: "auto" });
  copy.lang = document.querySelector(".transcript").lang;
  copy.append(...written.flatMap((each) => [...each.cloneNode(true).childNodes]));
  return copy;
}

function copyOfScan(outline) {
  const { x, y, width, height } = outline.getBBox();
  const margin = SURROUNDINGS * Math.min(width, height);
  const viewBox = [x - margin, y - margin, width + 2 * margin, height + 2 * margin].join(" ");
  const copy = svgElement("svg", { class: "lines", viewBox });
  const page = overlay.viewBox.baseVal;
  const image = svgElement("image", { href: overlay.dataset.image, width: page.width, height: page.height });
  copy.append(image, ...[outline, ...overlay.querySelectorAll(".found")].map((each) => each.cloneNode()));
  return copy;
}

// Moves a zoomed scan so that the line's middle is in the stage's.
function panTo(outline) {
  const [box, frame] = [outline, stage].map((each) => each.getBoundingClientRect());
  pan(frame.x - box.x + (frame.width - box.width) / 2, frame.y - box.y + (frame.height - box.height) / 2);
}

function followPointer() {
  let pressed;
  document.addEventListener("pointerdown", (event) => (pressed = event));
  document.addEventListener("pointerover", (event) => {
    if (event.pointerType === "touch" || event.buttons) return;
    const line = lineOf(event.target);
    light(line < 0 ? chosen : line);
  });
  // On the desk and not the document, or Safari on a phone would send no click.
  (stage.closest(".desk") ?? document).addEventListener("click", (event) => {
    const hasMoved = !pressed || Math.hypot(event.x - pressed.x, event.y - pressed.y) > STILL;
    if (hasMoved || event.detail !== 1 || event.target.closest("a, button")) return;
    // The stage takes the events of its children while it may be dragged.
    const line = lineOf(pressed.target);
    choose(line);
    if (!outlines[line]) return;
    if (!stage.contains(pressed.target)) panTo(outlines[line]);
    else if (sideBySide.matches) writtenAt(line)[0]?.scrollIntoView({ block: "nearest" });
    showGlimpse();
  });
  addEventListener("scroll", showGlimpse, { passive: true });
  addEventListener("resize", showGlimpse);
}

// A recogniser's words and its line may differ in spaces and punctuation.
const lettersOf = (text) => text.normalize("NFD").replace(/[^\p{L}\p{N}]/gu, "");

// Those that a mark covers. None if the words do not spell the line, as then any might be wrong.
function wordsUnder(mark, written, words) {
  const letters = words.map((word) => lettersOf(word.text));
  const texts = written.map((each) => each.textContent);
  const place = written.findIndex((each) => each.contains(mark));
  if (place < 0 || letters.join("") !== lettersOf(texts.join(""))) return [];
  const before = new Range();
  before.setStart(written[place], 0);
  before.setEndBefore(mark);
  const start = lettersOf(texts.slice(0, place).join("") + before).length;
  const end = start + lettersOf(mark.textContent).length;
  let reached = 0;
  return words.filter((_, at) => reached < end && (reached += letters[at].length) > start);
}

// A broken word may be given whole in brackets, just after the line on which it begins.
function lineOfMark(mark) {
  const before = mark.previousElementSibling;
  return lineOf(mark.closest("[data-line]") ?? (before?.matches("[data-line]") ? before : mark));
}

// The words' places are many, and so are fetched only for a hit.
async function fetchedLines() {
  try {
    return (await (await fetch(overlay.dataset.text)).json()).lines;
  } catch {
    return []; // The whole line is marked instead.
  }
}

async function markOnScan() {
  const inText = [...document.querySelectorAll(".transcript mark")];
  const marks = inText.filter((mark) => lettersOf(mark.textContent) && outlines[lineOfMark(mark)]);
  if (!marks.length) return;
  const [lines, page, shapes] = [await fetchedLines(), overlay.viewBox.baseVal, new Set()];
  for (const mark of marks) {
    const line = lineOfMark(mark);
    const words = wordsUnder(mark, writtenAt(line), lines[line]?.words ?? []);
    for (const { quad } of words) shapes.add(quad.map((at, n) => at * (n % 2 ? page.height : page.width)).join(" "));
    if (!words.length) shapes.add(outlines[line].getAttribute("points"));
  }
  overlay.append(...[...shapes].map((points) => svgElement("polygon", { class: "found", points })));
  if (!sideBySide.matches) choose(lineOfMark(marks[0]));
}

if (overlay) {
  glimpse.setAttribute("aria-hidden", "true");
  document.body.append(glimpse);
  followPointer();
  markOnScan();
}
