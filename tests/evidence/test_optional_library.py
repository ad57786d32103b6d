import pytest

from lnnkb.evidence.examine import Examiner
from lnnkb.evidence.jobs import Ledger
from lnnkb.evidence.measure import Bench
from lnnkb.evidence.verify import run_jobs
from lnnkb.render.verification import run_lines
from lnnkb.toolchain.simulator import IncompleteSimulatorError

PROOFS = ["SoftmaxInt/direct/*"]


class UnlinkedBench(Bench):
    def run(self, *_):
        raise IncompleteSimulatorError("the venus simulator is incomplete: undefined symbol: vec_softmaxf")


def measure(matrix, bench_type, rules):
    bench = bench_type(Examiner(matrix), None, {"venus": None}, 1)
    return run_jobs(bench, Ledger(matrix).select("3.0.4", rules, ["venus"]), 1, lambda _: None)


def test_the_softmax_of_venus_has_proofs_that_nobody_must_run(matrix, judged):
    ledger = Ledger(matrix)
    jobs = ledger.select("3.0.4", PROOFS, ["venus"])
    assert jobs and not any(map(ledger.is_pending, jobs))
    assert {job.level for job in jobs} == {"none"}
    assert judged("SoftmaxInt", "venus").verdict == "unknown"


def test_a_simulator_without_the_library_leaves_them_unmeasured_and_says_why(matrix):
    outcome = measure(matrix, UnlinkedBench, PROOFS)
    assert not outcome.measurements
    assert "stay unmeasured, because the venus simulator is incomplete" in "".join(
        run_lines(outcome, "3.0.4", check=True)
    )


@pytest.mark.parametrize("rule", ["Relu/direct/int8", "iqAdd/direct/constant"])
def test_elsewhere_an_incomplete_simulator_is_a_fault(matrix, rule):
    (result,) = measure(matrix, UnlinkedBench, [rule]).measurements
    assert "incomplete" in result.disagreements[0]
