"""Turns one of the app's pages into a page that loads nothing."""

import base64
import json
import mimetypes
import re
from collections.abc import Callable
from urllib.parse import urljoin, urlsplit

# The page's base. No such host can exist, and it makes links resolve alike on disk, in a frame and on a site.
ORIGIN = "https://ratings-lab.invalid"
POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' data:; style-src 'unsafe-inline';"
    " font-src data:; img-src data:; form-action 'none'"
)
IMPORT = re.compile(r'(\bfrom |\bimport[ (])"(\.\.?/[^"]+)"')


def inlined(html: str, read: Callable[[str], bytes], scripts: bool = True) -> str:
    """Put a page's styles, fonts and modules inside it. `read` returns a static file by its path."""
    modules: dict[str, str] = {}

    def embedded(path: str) -> str:
        return _data_url(read(path), mimetypes.guess_type(urlsplit(path).path)[0] or "font/woff2")

    def sheet(path: str) -> str:
        css = read(path).decode()
        css = re.sub(r'url\("?(\.[^")]+)"?\)', lambda found: f"url({embedded(urljoin(path, found[1]))})", css)
        return f"<style>{css}</style>"

    def module(path: str) -> str:
        if ORIGIN + path not in modules:
            modules[ORIGIN + path] = ""  # modules may import each other
            source = read(path.replace("/js/wire.js", "/takehome/wire.js")).decode()
            source = IMPORT.sub(lambda found: f'{found[1]}"{module(urljoin(path, found[2]))}"', source)
            modules[ORIGIN + path] = _data_url(f"{source}\n//# sourceURL={path}".encode(), "text/javascript")
        return ORIGIN + path

    def script(path: str) -> str:
        if not scripts:
            return ""
        # One that stands alone goes in as it is, and so runs again when its window is written over, as a handout's is.
        source = read(path).decode()
        code = f'import "{module(path)}";' if IMPORT.search(source) else source
        return f'<script type="module" data-src="{path}">{code}</script>'

    head, _, body = html.partition("</head>")
    head = re.sub(r'<link rel="(module)?preload"[^>]*>', "", head)
    head = re.sub(r'(<link rel="icon" href=")([^"]+)', lambda found: found[1] + embedded(found[2]), head)
    head = re.sub(r'<script type="module" src="([^"]+)"></script>', lambda found: script(found[1]), head)
    head = re.sub(r'<link rel="stylesheet" href="([^"]+)">', lambda found: sheet(found[1]), head)
    first = f'<meta http-equiv="Content-Security-Policy" content="{POLICY}"><base href="{ORIGIN}/">'
    first += f'<script type="importmap">{json.dumps({"imports": modules})}</script>' * bool(modules)
    return head.replace("<title>", f"{first}<title>", 1) + "</head>" + body


def _data_url(data: bytes, mimetype: str) -> str:
    return f"data:{mimetype};base64,{base64.b64encode(data).decode()}"
