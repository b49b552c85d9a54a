// Copies a page's citation.

function offerCopy(citation) {
  const [text, address, button] = ["p", ".address", "button"].map((name) => citation.querySelector(name));
  address.textContent ||= location.href.replace(/[?#].*/, "");
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text.textContent);
    } catch {
      // A site without https has no `clipboard`. If this fails too, the text at least is selected.
      getSelection().selectAllChildren(text);
      if (!document.execCommand("copy")) return;
    }
    button.textContent = button.dataset.done;
    setTimeout(() => (button.textContent = label), 2000);
  });
}

document.querySelectorAll(".citation:has(.address)").forEach(offerCopy);
