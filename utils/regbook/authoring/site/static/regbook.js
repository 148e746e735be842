// Whatever scrolls sideways must take the focus, or a keyboard could not scroll it.
// The theme sees to code and tables, but not to formulas, nor to what changes size after the page loads.
const scrollers = document.querySelectorAll(".bd-article :is(pre, .math, .output, .pst-scrollable-table-container)");

const observer = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
  }
});
scrollers.forEach((element) => observer.observe(element));

// The theme leaves the sidebar's arrows without a name for screen readers.
for (const arrow of document.querySelectorAll(".bd-sidenav summary")) {
  arrow.setAttribute("aria-label", `Pages under ${arrow.closest("li").querySelector("a").textContent}`);
}
