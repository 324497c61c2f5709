"""Tables to learn from: the learner's own, the textbooks' and generated ones."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.data.reading import read_table

__all__ = ["read_table"]


def warm_up() -> None:
    from engine.data.reading import read_table

    read_table(b'x,y\n1,"a"\n', "table.csv")


def __getattr__(name: str) -> Any:
    # Imported on first use: pandas and chardet would slow the launch of every lesson.
    if name == "read_table":
        from engine.data.reading import read_table

        return read_table
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
