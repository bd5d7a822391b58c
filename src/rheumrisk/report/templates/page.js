// Each exhibit's tools, the menu, and printing. Without scripts the page is still whole.
for (const exhibit of document.querySelectorAll("figure[data-kind]")) {
  const tools = made("div", {className: "tools"}), status = made("span", {ariaLive: "polite"});
  const isTable = exhibit.dataset.kind === "Table";
  tools.append(...(isTable ? tableTools(exhibit, status) : []), ...exportButtons(exhibit, status), status);
  exhibit.querySelector("figcaption").after(tools);
  const frame = exhibit.querySelector(".scroll");
  new ResizeObserver(() => exhibit.classList.toggle("overflows", frame.scrollWidth > frame.clientWidth + 1)).observe(frame);
}

function unfold(id) {
  const target = document.getElementById(id);
  const folds = [...document.querySelectorAll("details")].filter(
    each => each.contains(target) || (each.matches(".fold") && each.parentElement === target));
  for (const each of folds) each.open = true;
  target?.scrollIntoView();
}

const links = [...document.querySelectorAll("nav a")];
for (const link of links) link.addEventListener("click", () => unfold(link.hash.slice(1)));
addEventListener("hashchange", () => unfold(location.hash.slice(1)));
unfold(location.hash.slice(1));

// The menu marks the section that crosses the upper part of the window.
const watcher = new IntersectionObserver(entries => {
  for (const {target} of entries.filter(each => each.isIntersecting)) {
    for (const link of links) link.ariaCurrent = link.hash === `#${target.id}` ? "true" : null;
  }
}, {rootMargin: "-15% 0px -84% 0px"});
for (const section of document.querySelectorAll("main > section")) watcher.observe(section);

const foldedBeforePrinting = [];
addEventListener("beforeprint", () => {
  foldedBeforePrinting.push(...document.querySelectorAll("details:not([open])"));
  for (const each of foldedBeforePrinting) each.open = true;
  fitTablesToPaper();
});
addEventListener("afterprint", () => {
  for (const each of foldedBeforePrinting.splice(0)) each.open = false;
});
