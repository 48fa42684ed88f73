from cockpit.text.query import Term, parse_query


def parse(text):
    return parse_query(text, ["tag"], lambda name, value: value != "latest")


def test_operators_are_told_from_words():
    query = parse('Tag:db tag:"two words" "pool size" -redis leak --force')
    assert query.filters == (("tag", "db"), ("tag", "two words"))
    assert query.terms == (Term("pool size", quoted=True), Term("leak"), Term("--force"))
    assert query.excluded == (Term("redis"),)


def test_a_filter_that_is_unknown_or_turned_down_is_text():
    query = parse("pull tag:latest role:admin")
    assert (query.filters, query.text) == ((), "pull tag:latest role:admin")
