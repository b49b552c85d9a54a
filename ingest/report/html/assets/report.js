// A click or Enter copies a line to paste. Without this script, a click still selects it.
async function copy(event) {
  const line = event.target.closest(".paste");
  if (!line || (event.type === "keydown" && event.key !== "Enter")) return;
  await navigator.clipboard.writeText(`${line.textContent}\n`);
  document.querySelector(".copied")?.classList.remove("copied");
  line.classList.add("copied");
}

addEventListener("click", copy);
addEventListener("keydown", copy);
