import pytest

pytest.register_assert_rewrite("tests.lean", "tests.toy")
