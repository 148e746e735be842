"""Text that tries to run as script, and a look at a page in a browser."""

from axe_playwright_python.sync_playwright import Axe

SCRIPT = "<script>window.ran=1</script><img src=x onerror=window.ran=1>"
SCRIPTED_MARKDOWN = "\n\n".join(
    [
        SCRIPT,
        "[a link](javascript:window.ran=1) ![a picture](/requested.png)",
        r"$\text{</math><img src=x onerror=window.ran=1>}$ $\href{javascript:window.ran=1}{x}$",
        "<svg onload=window.ran=1></svg><iframe srcdoc='<script>parent.ran=1</script>'></iframe>",
    ]
)
SCRIPTED_OUTPUT = f"""
from IPython.display import HTML, SVG, Javascript, Markdown, display
print({SCRIPT!r})
display(HTML({SCRIPT!r}), Markdown({SCRIPT!r}), Javascript("window.ran=1"))
display(SVG('<svg xmlns="http://www.w3.org/2000/svg" onload="window.ran=1"/>'))
raise ValueError({SCRIPT!r})
"""
WAYS_TO_RUN = "iframe, object, embed, [onerror], [onload], [href^='javascript']"


def assert_sound_page(browser, path):
    """Self-contained, inert even without its security policy, accessible, and no wider than a phone."""
    for scheme, width in (("light", 1100), ("dark", 360)):
        page = browser.new_page(
            color_scheme=scheme, viewport={"width": width, "height": 800}, bypass_csp=True
        )
        requests = []
        page.on("request", lambda request, requests=requests: requests.append(request.url))
        page.goto(path.as_uri())
        assert page.locator(f"script, {WAYS_TO_RUN}").count() == 0
        assert page.evaluate("window.ran") is None
        assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert [violation["id"] for violation in Axe().run(page).response["violations"]] == []
        page.close()
