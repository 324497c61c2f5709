"""The app's own scripts and Plotly's, served from this host so that all works offline."""

import hashlib
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

STATIC = Path(__file__).parent / "static"
_PLOTLY = Path(str(getattr(find_spec("plotly"), "origin", ""))).parent / "package_data" / "plotly.min.js"
_SCRIPTS = {path.name: path for path in (*sorted(STATIC.glob("*.js")), _PLOTLY)}
# The folder's name changes with any script, so browsers may keep them for good.
_VERSION = hashlib.sha256(
    b"".join(
        b"%d" % path.stat().st_size if path == _PLOTLY else path.read_bytes() for path in _SCRIPTS.values()
    )
).hexdigest()[:12]


async def _script(request: Request) -> Response:
    path = _SCRIPTS.get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    if "x-forwarded-for" not in request.headers:
        # Streamlit would compress it, which takes longer than sending it to the same computer or network.
        headers["Content-Encoding"] = "identity"
    # In one piece: each chunk of a streamed file would wait for the interpreter while libraries load.
    return Response(path.read_bytes(), media_type="text/javascript", headers=headers)


async def _icon(request: Request) -> Response:
    return FileResponse(STATIC / "icon.svg")


# The icon takes the place of Streamlit's. Setting `page_icon` would load NumPy ahead of the first text.
ROUTES = [Route("/etudes/{version}/{name}", _script), Route("/favicon.png", _icon)]


def component(script: str, function: str) -> Callable[..., Any]:
    """A Streamlit component that runs an exported function of one of the scripts in `static`."""
    address = f'new URL("etudes/{_VERSION}/{script}.js", location)'
    # Streamlit would take a single line for the path of a file.
    loader = f"const script = await import({address});\nexport default script.{function};"
    return st.components.v2.component(f"etudes_{function}", js=loader, isolate_styles=False)
