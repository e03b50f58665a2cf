"""`ratings-lab [FILE]`: serve the page until Ctrl-C."""

import argparse
import hashlib
import os
import signal
import sqlite3
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

from flask import Flask
from platformdirs import user_data_path

from webapp.cli.reading import read_path
from webapp.files.export import table_file
from webapp.model import compiled
from webapp.model.errors import InputError
from webapp.store.database import DiskFull, InUseError
from webapp.takehome import routes as takehome
from webapp.web.app import create_app
from webapp.web.classroom.addresses import parse_public_url, parse_share_address
from webapp.web.classroom.opening import open_classroom
from webapp.web.importing import prepared
from webapp.web.keys import Keys
from webapp.web.lab import INSTRUCTOR, Lab
from webapp.web.server.gateway import Gateway
from webapp.web.server.listener import Listener, bind

DEFAULT_PORT = 8350
PORT_FILE = "port"  # in the data folder while a server runs, for a second one to find it by
Address = tuple[str, int | None]


def run(arguments: list[str]) -> None:
    options = _parser().parse_args(arguments)
    if not 0 <= options.port <= 65535:
        raise InputError("--port is a number from 0 to 65535.")
    public_url, share_address = (parse_public_url(options.public_url), parse_share_address(options.share_address))
    try:
        app = _open(options.data_dir)
    except InUseError:
        return _point_to_running(options)
    lab: Lab = app.extensions["lab"]
    try:
        _serve(app, lab, options, public_url, share_address)
        lab.database.lock.acquire()  # for good, so that no request finds it closed
    except DiskFull as error:
        raise InputError(str(error)) from error
    finally:
        lab.database.close()
        (options.data_dir / PORT_FILE).unlink(missing_ok=True)
    # Every edit is on disk before it is acknowledged, so a long fit or an open stream need not be waited for.
    os._exit(0)


def _serve(app: Flask, lab: Lab, options: argparse.Namespace, public_url: str, share_address: Address) -> None:
    bound = bind("127.0.0.1", options.port)
    compiled.warm()
    app.register_blueprint(takehome.blueprint)
    room = open_classroom(app)
    if options.file:
        _open_file(lab, options.file)
    raise_open_file_limit()
    room.sharing.host, room.sharing.fixed_port = share_address
    room.sharing.usual_port = (options.port + 1) % 65536 if options.port else 0
    state = room.state
    resume = bool(options.share and state.table and not options.file)
    with lab.database.if_room():
        room.update(public_url=public_url or (state.public_url if resume else ""))
        if not options.share:
            room.update(table="", window="")
    if options.share:
        room.following.share_from_start(resume)

    listener = Listener(Gateway(app, "instructor"), bound)
    with suppress(OSError):
        (options.data_dir / PORT_FILE).write_text(str(listener.port))
    link = _link(listener.port, lab.keys)
    print(f"Ratings Lab is running. Your private link:\n  {link}")
    if invitation := room.sharing.invitation():
        print(
            f"Students join at:\n  {invitation.link}\n  or {invitation.short}, with the code {invitation.spaced_code}"
        )
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):  # as from `kill`, or from closing the terminal
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        print("Press Ctrl-C to stop.", flush=True)
        if not options.no_browser:
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        while True:
            written = lab.database.written()
            time.sleep(1)
            if lab.database.written() == written:
                lab.database.settle()


def _link(port: int | str, keys: Keys) -> str:
    return f"http://127.0.0.1:{port}/?key={keys.launch}"


def _point_to_running(options: argparse.Namespace) -> None:
    folder = options.data_dir
    try:
        link = _link(int((folder / PORT_FILE).read_text()), Keys.load(folder))
    except (OSError, ValueError):
        raise InputError(
            f"Another program has the tables in {folder} open. Stop it, or use another --data-dir."
        ) from None
    running = f"Ratings Lab is already running with the tables in {folder}. Your private link:\n  {link}"
    if options.file or options.share or options.share_address or options.public_url:
        raise InputError(f"{running}\nImport and share from there, or stop it first.")
    print(running)
    if not options.no_browser:
        webbrowser.open(link)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ratings-lab",
        description="Open Ratings Lab in the browser.",
        epilog="The other commands, each with its own --help: ratings-lab evaluate, exercises and pack.",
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
        return create_app(folder, threads=True)
    except (OSError, sqlite3.Error) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"Cannot keep tables in {folder}: {reason}. Choose another folder with --data-dir.") from error


def _open_file(lab: Lab, path: Path) -> None:
    """Import a file as the table to open on. The same file opens the same table, until that is edited."""
    reading = read_path(path)
    table, notice = prepared(reading)
    origin = "file " + hashlib.sha256(table_file(table)).hexdigest()
    earlier = (lab.tables.get(each.id) for each in lab.tables.owned_by(INSTRUCTOR) if each.origin == origin)
    unedited = next((document for document in earlier if document and document.revision == 0), None)
    document = unedited or lab.tables.create_imported(table, INSTRUCTOR, reading.movie_ids, origin)
    lab.database.set("last used", document.id)
    if notice:
        print(notice, file=sys.stderr)


def raise_open_file_limit() -> None:
    """Each phone holds a few connections, and macOS allows 256 unless asked."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < 10_240:
            resource.setrlimit(resource.RLIMIT_NOFILE, (10_240 if hard < 0 else min(10_240, hard), hard))
