from engine.data.textbook import textbook


def melons_with_gaps():
    """The categorical columns, with None wherever the book's example of missing values has a blank."""
    book = textbook("watermelons")
    columns = {key: book.column(key).astype(object) for key in book.categorical}
    for key, ids in book.missing_ids.items():
        columns[key][[row - 1 for row in ids]] = None
    return list(columns.values())
