"""Another program's database is read while that program writes, and is never changed."""

import os
import sqlite3
from contextlib import closing

import pytest

from cockpit.parsers.base import UnreadableError
from cockpit.parsers.shared import database
from cockpit.parsers.shared.database import query, query_cached
from support.stores import FIXTURES, read_one, run_sql


def numbers(connection):
    return [number for (number,) in connection.execute("SELECT n FROM t")]


@pytest.fixture
def path(home):
    (folder := home / "한글 #1 100%").mkdir()
    run_sql(folder / "a.db", "CREATE TABLE t (n); INSERT INTO t VALUES (1)")
    return folder / "a.db"


@pytest.fixture
def writer(path):
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as connection:
        yield connection


def test_a_closed_wal_database_gains_no_files(path):
    run_sql(path, "PRAGMA journal_mode = WAL")
    assert query(path, numbers) == [1]
    assert list(path.parent.iterdir()) == [path]


def test_what_is_committed_to_the_wal_is_seen_and_the_rest_is_not(path, writer):
    writer.executescript("PRAGMA journal_mode = WAL; INSERT INTO t VALUES (2)")
    writer.executescript("BEGIN IMMEDIATE; INSERT INTO t VALUES (3)")
    assert query(path, numbers) == [1, 2]


@pytest.mark.parametrize("mode", ["WAL", "DELETE"])
def test_a_writer_need_not_wait_for_a_read(path, writer, mode):
    writer.executescript(f"PRAGMA journal_mode = {mode}; INSERT INTO t VALUES (2)")
    os.utime(path, (1, 1))
    writes = ["INSERT INTO t VALUES (3)"]

    def look(connection):
        before = numbers(connection)
        while writes:
            writer.execute(writes.pop())
        return before, numbers(connection)

    assert query(path, look) == (([1, 2],) * 2 if mode == "WAL" else ([1, 2, 3],) * 2)


def test_a_locked_database_is_given_up_on(path, writer, monkeypatch):
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0.01)
    writer.executescript("BEGIN EXCLUSIVE; INSERT INTO t VALUES (2)")
    with pytest.raises(UnreadableError, match="locked"):
        query(path, numbers)


def test_a_connection_cannot_write(path):
    with pytest.raises(UnreadableError, match="readonly"):
        query(path, lambda connection: connection.execute("DELETE FROM t"))


def test_an_unchanged_database_is_not_opened_again(path):
    os.utime(path, (1, 1))
    assert query_cached(path, numbers) is query_cached(path, numbers)
    run_sql(path, "INSERT INTO t VALUES (2)")
    assert query_cached(path, numbers) == [1, 2]


@pytest.mark.parametrize("name", ["opencode", "cursor-ide"])
def test_no_query_touches_a_credential(home, monkeypatch, name):
    path, secret = FIXTURES[name].write(home), "sign-in-" + "token"
    if name == "opencode":
        run_sql(path, f"INSERT INTO credential VALUES ('{secret}')")
    for table in ("ItemTable", "cursorDiskKV") if name == "cursor-ide" else ():
        run_sql(path, f"INSERT INTO {table} VALUES ('cursorAuth/accessToken', '{secret}')")
    fetched, connect = [], sqlite3.connect

    def watched(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.row_factory = lambda _, row: fetched.append(row) or row
        return connection

    monkeypatch.setattr(sqlite3, "connect", watched)
    read_one(FIXTURES[name].agent, home)
    assert "libfrob" in repr(fetched)
    assert secret not in repr(fetched)
