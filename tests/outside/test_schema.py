"""Instance files against `gordian schema`, as another program validates them."""

import json

from jsonschema import Draft202012Validator


def test_an_instance_or_a_list_of_them_fits_the_schema(gordian):
    validator = Draft202012Validator(json.loads(gordian("schema", code=0).stdout))
    queens, sizeless = {"puzzle": "queens", "size": 8}, {"puzzle": "queens"}
    assert validator.is_valid(queens)
    assert validator.is_valid([queens, {"puzzle": "squares", "size": 3}])
    assert not any(map(validator.is_valid, [sizeless, [queens, sizeless], [[queens]], {}]))
