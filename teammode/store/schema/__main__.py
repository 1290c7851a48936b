"""Writes `store/sql.py`."""

from pathlib import Path

from teammode.store.schema import compiling

if __name__ == "__main__":
    Path(__file__).parents[1].joinpath("sql.py").write_text(compiling.module(), "utf-8")
