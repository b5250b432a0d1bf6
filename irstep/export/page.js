"use strict";
const sections = [...document.querySelectorAll("section")];
const rows = document.querySelectorAll("nav a");
const missing = document.getElementById("missing");

// The section at the top of the window, or the one just below it that a link led into.
function current() {
  const linked = document.querySelector(":target")?.closest("section");
  const top = linked?.getBoundingClientRect().top;
  if (top >= 0 && top < innerHeight / 2) {
    return sections.indexOf(linked);
  }
  return sections.findLastIndex(section => section.getBoundingClientRect().top <= 2);
}

// A step may lie in a stretch that has one section for many steps, or outside the page.
function sectionOfStep(step) {
  return sections.find(section => {
    const first = Number(section.id.slice(1));
    return first <= step && step <= Number(section.dataset.last ?? first);
  });
}

// Its neighbours get their true heights only once they are near the screen, which moves it. So scroll again.
function bringToTop(place, frames = 3) {
  place.scrollIntoView();
  if (frames) {
    requestAnimationFrame(() => bringToTop(place, frames - 1));
  }
}

function followLink() {
  const step = /^#s(\d+)/.exec(location.hash)?.[1];
  const place = document.getElementById(location.hash.slice(1)) ?? (step && sectionOfStep(Number(step)));
  missing.textContent = step && !place ? `Step ${step} is not on this page.` : "";
  if (place) {
    bringToTop(place);
  } else if (step) {
    missing.scrollIntoView();
  }
}

function markCurrentRow() {
  const row = rows[Math.max(0, current())];
  document.querySelector("nav .selection")?.classList.remove("selection");
  row.classList.add("selection");
  if (getComputedStyle(row.parentElement).position === "fixed") {
    row.scrollIntoView({block: "nearest"});
  }
}

function goToDiff(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) {
    return;
  }
  const here = Math.max(0, current());
  const candidates = {j: sections.slice(here + 1), k: sections.slice(0, here).reverse()}[event.key];
  const next = candidates?.find(section => section.classList.contains("diff"));
  if (next) {
    location.hash = next.id;
    bringToTop(next);
  }
}

addEventListener("hashchange", followLink);
addEventListener("scroll", markCurrentRow);
addEventListener("keydown", goToDiff);
followLink();
markCurrentRow();
