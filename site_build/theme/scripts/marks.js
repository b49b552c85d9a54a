// Marks the words that a search result names after the "#", and scrolls to the first.

function markFound() {
  const transcript = document.querySelector(".transcript");
  if (!transcript) return;
  const text = transcript.textContent;
  for (const [offset, found] of new URLSearchParams(location.hash.slice(1))) {
    const [start, end] = [Number(offset), Number(offset) + found.length];
    // A footnote's number within a phrase comes as joiners.
    const isThere = found.split("").every((unit, at) => unit === "\u200d" || unit === text[start + at]);
    if (isThere && end > start) markStretch(transcript, start, end);
  }
  // On a narrow screen the text lies below the scan.
  transcript.querySelector("mark")?.scrollIntoView({ block: "center" });
}

function markStretch(transcript, start, end) {
  const walker = document.createTreeWalker(transcript, NodeFilter.SHOW_TEXT);
  const ranges = [];
  for (let at = 0, node; at < end && (node = walker.nextNode()); at += node.length) {
    if (at + node.length <= start) continue;
    const range = new Range();
    range.setStart(node, Math.max(0, start - at));
    range.setEnd(node, Math.min(node.length, end - at));
    ranges.push(range);
  }
  for (const range of ranges) range.surroundContents(document.createElement("mark"));
}

markFound();
