"""`ratings-lab [FILE]`: serve the page until Ctrl-C."""

import argparse
import contextlib
import hashlib
import os
import sqlite3
import sys
import threading
import time
import webbrowser
from pathlib import Path

from flask import Flask
from platformdirs import user_data_path

from webapp.cli.reading import read_path
from webapp.files.export import table_file
from webapp.model.errors import InputError
from webapp.web.app import create_app
from webapp.web.classroom.addresses import parse_public_url, parse_share_address
from webapp.web.classroom.opening import open_classroom
from webapp.web.importing import prepared
from webapp.web.lab import INSTRUCTOR, Lab
from webapp.web.server.gateway import Gateway
from webapp.web.server.listener import Listener, bind

DEFAULT_PORT = 8350


def run(arguments: list[str]) -> None:
    options = _parser().parse_args(arguments)
    if not 0 <= options.port <= 65535:
        raise InputError("--port is a number from 0 to 65535.")
    public_url, share_address = (parse_public_url(options.public_url), parse_share_address(options.share_address))
    bound = bind("127.0.0.1", options.port)
    app = _open(options.data_dir)
    lab: Lab = app.extensions["lab"]
    room = open_classroom(app)
    if options.file:
        _open_file(lab, options.file)
    raise_open_file_limit()
    room.sharing.host, room.sharing.fixed_port = share_address
    room.sharing.usual_port = (options.port + 1) % 65536 if options.port else 0
    state = room.state
    resume = bool(options.share and state.table and not options.file)
    room.update(public_url=public_url or (state.public_url if resume else ""))
    if options.share:
        room.share_from_start(resume)
    else:
        room.update(table="", window="")

    listener = Listener(Gateway(app, lab.hub, "instructor"), bound)
    link = f"http://127.0.0.1:{listener.port}/?key={lab.keys.launch}"
    print(f"Ratings Lab is running. Your private link:\n  {link}")
    if invitation := room.sharing.invitation():
        print(
            f"Students join at:\n  {invitation.link}\n  or {invitation.short}, with the code {invitation.spaced_code}"
        )
    print("Press Ctrl-C to stop.", flush=True)
    if not options.no_browser:
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            time.sleep(3600)
    # Every edit is on disk before it is acknowledged, so a long fit or an open stream need not be waited for.
    os._exit(0)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ratings-lab",
        description="Open Ratings Lab in the browser.",
        epilog="To score a file without the page, see: ratings-lab evaluate --help",
    )
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="ratings to import and open")
    add("--port", type=int, default=DEFAULT_PORT, metavar="N", help="default %(default)s; 0 picks a free one")
    add("--no-browser", action="store_true", help="only print the link")
    add(
        "--data-dir",
        type=Path,
        default=user_data_path("ratings-lab", False),
        metavar="DIR",
        help="where tables are kept",
    )
    add("--share", action="store_true", help="let a class join from the start")
    add("--share-address", default="", metavar="ADDRESS", help="listen for students only on ADDRESS[:PORT]")
    add("--public-url", default="", metavar="URL", help="the tunnel's URL to show to students")
    return parser


def _open(folder: Path) -> Flask:
    try:
        return create_app(folder)
    except (OSError, sqlite3.Error) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"Cannot keep tables in {folder}: {reason}. Choose another folder with --data-dir.") from error


def _open_file(lab: Lab, path: Path) -> None:
    """Import a file as the table to open on. The same file opens the same table, until that is edited."""
    table, notice = prepared(read_path(path))
    origin = "file " + hashlib.sha256(table_file(table)).hexdigest()
    earlier = (lab.tables.get(each.id) for each in lab.tables.owned_by(INSTRUCTOR) if each.origin == origin)
    unedited = next((document for document in earlier if document and document.revision == 0), None)
    lab.database.set("last used", (unedited or lab.tables.create(table, INSTRUCTOR, origin)).id)
    if notice:
        print(notice, file=sys.stderr)


def raise_open_file_limit() -> None:
    """Each phone holds a few connections, and macOS allows 256 unless asked."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < 10_240:
            resource.setrlimit(resource.RLIMIT_NOFILE, (10_240 if hard < 0 else min(10_240, hard), hard))
