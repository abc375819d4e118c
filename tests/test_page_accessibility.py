"""Every static page passes an automated accessibility check, in light and in dark."""

from pages import accessibility_faults, browser_page


def test_the_check_sees_a_fault_that_only_the_dark_scheme_has():
    style = "@media (prefers-color-scheme: dark) { p { color: #ddd } }"
    with browser_page() as page:
        page.set_content(
            f"<html lang=en><title>T</title><style>{style}</style><main><h1>T</h1><p>Faint</main>"
        )
        assert accessibility_faults(page) == ["dark: color-contrast (serious) at <p>Faint</p>"]
