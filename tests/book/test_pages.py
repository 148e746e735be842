"""Every page, in Chromium. Each is loaded once, because typesetting it is the slow part."""

from importlib.resources import files

import pytest

from tests.book.book import PAGES

PHONE = {"width": 360, "height": 740}

UNSHOWN_FORMULAS = """() => [...document.querySelectorAll("article .math")]
    .filter(math => !math.querySelector("mjx-math")
        || math.querySelector("mjx-merror, [style*='color: red']"))
    .map(math => math.textContent)"""
UNSHOWN_FIGURES = """() => [...document.querySelectorAll("article img")]
    .filter(image => !image.naturalWidth || !image.offsetHeight || image.alt.split(" ").length < 3)
    .map(image => image.outerHTML)"""
# LaTeX, emphasis or a link that the Markdown parser took for plain text.
RAW_MARKUP = r"""() => {
    const text = document.querySelector("main").cloneNode(true);
    text.querySelectorAll(".cell, .math, pre, code").forEach(part => part.remove());
    return text.textContent.match(/.{0,30}(\\[a-z]{2,}|\$\$|\*\*|\]\(|\+\+\+|\{code-cell).{0,30}/g) ?? [];
}"""
# The theme clips the article, so the width of the document alone would miss what is cut off.
STICKING_OUT = """() => {
    const scrolls = part => part.tagName !== "ARTICLE"
        && (/auto|scroll/.test(getComputedStyle(part).overflowX) || scrolls(part.parentElement));
    const parts = document.querySelectorAll("article :is(p, li, a, code, pre, table, img, iframe, mjx-math)");
    const wide = [...parts].filter(part => part.checkVisibility()
        && part.getBoundingClientRect().right > innerWidth + 1 && !scrolls(part.parentElement));
    const pageScrolls = document.documentElement.scrollWidth > innerWidth;
    return [...wide.map(part => part.outerHTML.slice(0, 200)), ...(pageScrolls ? ["the page"] : [])];
}"""
# Three quarters of a page's elements are glyphs of formulas and repeats of a syntax colour. They would
# triple axe's time and tell it nothing new, so each formula becomes a box and each colour is kept once.
THIN_OUT = """() => {
    const formulas = [...document.querySelectorAll("mjx-math")].map(math => [math, math.offsetWidth]);
    for (const [math, width] of formulas) {
        math.replaceChildren();
        math.style.width = `${width}px`;
    }
    for (const spoken of document.querySelectorAll("mjx-assistive-mml > math")) {
        spoken.replaceChildren(spoken.textContent);
    }
    const seen = new Set();
    for (const token of document.querySelectorAll("pre span")) {
        const look = [token.className, token.closest(".highlight").parentElement.className].join();
        if (seen.has(look)) token.replaceWith(token.textContent);
        else if (!token.closest("details")) seen.add(look);
    }
    document.body.normalize();
}"""
AXE = """async rules => {
    const options = {preload: false, resultTypes: ["violations"], ...(rules && {runOnly: rules})};
    return (await axe.run(options)).violations
        .filter(rule => ["serious", "critical"].includes(rule.impact))
        .map(({id, nodes}) => `${id}, ${nodes.length} times: ${nodes[0].html} ${nodes[0].failureSummary}`);
}"""


@pytest.fixture(scope="module")
def site(build, serve):
    return serve(build / "html")


@pytest.fixture
def tab(browser, site):
    """A tab that fails its test on any console error, failed request or request to another host."""
    tab = browser.new_page(reduced_motion="reduce")
    tab.set_default_timeout(120_000)  # For a busy machine.
    faults = []
    tab.on("pageerror", lambda error: faults.append(f"uncaught: {error}"))
    tab.on("console", lambda message: message.type == "error" and faults.append(f"console: {message.text}"))
    tab.on("response", lambda response: response.ok or faults.append(f"{response.status}: {response.url}"))

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    tab.route(lambda url: not url.startswith(f"{site}/"), refuse)
    yield tab
    tab.close()
    assert not faults


def open_page(tab, url):
    tab.goto(url)
    if tab.locator("article .math").count():
        tab.wait_for_function("window.MathJax?.startup?.promise")
        tab.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then(() => {})")


def answer_quizzes_by_keyboard(tab):
    for quiz in tab.locator(".quiz").all():
        quiz.locator("summary").first.focus()
        for choice in quiz.locator("details").all():
            for _ in range(20):  # Past any formula or link on the way.
                if choice.evaluate("choice => choice.firstElementChild === document.activeElement"):
                    break
                tab.keyboard.press("Tab")
            verdict = choice.locator("> p").first
            assert not verdict.is_visible()
            tab.keyboard.press("Enter")
            assert verdict.inner_text().startswith(("Right. ", "Not right. "))
        assert quiz.get_by_text("Right.", exact=True).count() >= 1


def accessibility_faults(tab, rules=None):
    tab.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return tab.evaluate(AXE, rules)


@pytest.mark.parametrize("page", [*PAGES, "search"])
def test_page(tab, site, page):
    open_page(tab, f"{site}/{page}.html")
    faults = {
        "formulas": tab.evaluate(UNSHOWN_FORMULAS),
        "figures": tab.evaluate(UNSHOWN_FIGURES),
        "markup": tab.evaluate(RAW_MARKUP),
    }
    tab.evaluate(THIN_OUT)
    answer_quizzes_by_keyboard(tab)

    axe = (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")
    for frame in tab.frames:
        frame.evaluate(f"() => {{ {axe} }}")
    faults["light theme"] = accessibility_faults(tab)

    tab.emulate_media(color_scheme="dark")
    tab.wait_for_selector("html[data-theme=dark]")
    tab.set_viewport_size(PHONE)
    # The rules whose outcome depends on colours or on the width.
    rules = [
        "color-contrast",
        "link-in-text-block",
        "scrollable-region-focusable",
        "button-name",
        "link-name",
    ]
    faults["dark theme, on a phone"] = accessibility_faults(tab, rules)
    faults["too wide for a phone"] = tab.evaluate(STICKING_OUT)
    found = [f"{kind}: {item}" for kind, items in faults.items() for item in items]
    assert not found, "\n".join(found)


def test_search_finds_the_lesson(tab, site):
    tab.goto(f"{site}/index.html")
    tab.keyboard.press("Control+k")
    tab.keyboard.type("sigmoid")
    tab.keyboard.press("Enter")
    tab.locator("ul.search a[href*='chapters/logistic-regression.html']").first.click()
    tab.wait_for_url("**/chapters/logistic-regression.html*")


def test_the_menu_opens_on_a_phone(tab, site):
    tab.set_viewport_size(PHONE)
    tab.goto(f"{site}/index.html")
    tab.locator("button.primary-toggle:visible").click()
    tab.locator("dialog[open] a[href='chapters/least-squares.html']").click()
    tab.wait_for_url("**/chapters/least-squares.html")
