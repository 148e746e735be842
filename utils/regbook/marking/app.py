"""The web application. A marker's token is the start of every address, so there is no cookie to misuse."""

import secrets
import sqlite3
from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any

from flask import Blueprint, Flask, Response, abort, g, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import ChoiceLoader, PackageLoader, StrictUndefined
from werkzeug.exceptions import HTTPException
from werkzeug.routing import BaseConverter

from regbook.errors import RegbookError
from regbook.gradebook.folder import Folder
from regbook.gradebook.history import Outdated
from regbook.gradebook.location import graded_assignments
from regbook.grading.reports.pages import FILTERS
from regbook.marking.actions import actions, presence
from regbook.marking.pages import pages
from regbook.marking.visit import MarkingSite, Visit, address_of, alias, connected

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class _QuestionKey(BaseConverter):
    regex = "[^/]+/[^/]+"
    part_isolating = False


def create_app(site: MarkingSite) -> Flask:
    app = Flask(__name__)
    app.url_map.converters["key"] = _QuestionKey
    loader = ChoiceLoader([PackageLoader(__package__), PackageLoader("regbook.grading.reports")])
    app.jinja_options = {"loader": loader, "undefined": StrictUndefined, "trim_blocks": True}
    app.jinja_env.filters |= {**FILTERS, "alias": alias}
    app.jinja_env.globals["address_of"] = address_of
    for blueprint in (pages, actions, presence):
        _add_views(app, site, blueprint)

    @app.get("/<token>/")
    def assignments(token: str) -> str:
        _sign_in(site, token)
        return render_template("assignments.html", names=graded_assignments(site.root))

    @app.url_defaults
    def stay_in_assignment(endpoint: str, values: dict[str, Any]) -> None:
        for name in ("token", "assignment"):
            if app.url_map.is_endpoint_expecting(endpoint, name):
                values.setdefault(name, g.get(name))

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    for kind in (HTTPException, RegbookError, sqlite3.Error, OSError):
        app.register_error_handler(kind, _explain)
    return app


def _add_views(app: Flask, site: MarkingSite, blueprint: Blueprint) -> None:
    """Each view is given a `Visit` in place of the token and the assignment."""

    def visiting(view: Callable[..., ResponseReturnValue]) -> Callable[..., ResponseReturnValue]:
        @wraps(view)
        def visit(token: str, assignment: str, **values: Any) -> ResponseReturnValue:
            _sign_in(site, token)
            if assignment not in graded_assignments(site.root):
                abort(404, "No assignment of this name has been graded.")
            g.assignment = assignment
            with connected(Folder(site.root, assignment)) as gradebook:
                # What a change is checked against must not change before it is written.
                with gradebook.transaction() if request.method == "POST" else nullcontext():
                    response = view(Visit(site, g.marker, gradebook), **values)
                if blueprint is actions:
                    site.has_changed.set()
                return response

        return visit

    app.register_blueprint(blueprint, url_prefix="/<token>/<assignment>")
    for endpoint, view in list(app.view_functions.items()):
        if endpoint.startswith(f"{blueprint.name}."):
            app.view_functions[endpoint] = visiting(view)  # type: ignore[arg-type]


def _sign_in(site: MarkingSite, token: str) -> None:
    if not any(secrets.compare_digest(token.encode(), known.encode()) for known in site.markers):
        abort(403, "This link is not valid. Use the one that `regbook mark` printed for you.")
    g.token, g.marker = token, site.markers[token]


def _explain(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        message, status = error.description, error.code or 500
    elif isinstance(error, RegbookError):
        message, status = str(error), 409 if isinstance(error, Outdated) else 422
    else:
        message, status = f"The grading folder cannot be used: {error}.", 503
    if request.method == "POST":
        return {"error": message}, status
    return render_template("error.html", message=message), status
