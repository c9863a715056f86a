import subprocess
import sys
from pathlib import Path

import mapind_core

DISCRETE_QUESTION = """
import sys
import mapind_core as mi
answer = mi.explain(mi.example("asia"), {"dysp": "yes"}, ["bronc"])
assert mi.survey(answer).verdict.tone == "fragile" and answer.plan(max_tests=2).first.test
print(*{"scipy", "pandas"} & set(sys.modules))
"""


def test_a_discrete_question_imports_neither_scipy_nor_pandas():
    root = Path(mapind_core.__file__).parents[1]
    assert subprocess.check_output([sys.executable, "-c", DISCRETE_QUESTION], cwd=root, text=True).split() == []
