"""Decides whether a candidate still fails: by the step's own pass, or by a test of the user's."""

import threading
import time
from abc import ABC, abstractmethod
from typing import NamedTuple

from irstep.errors import IrstepError
from irstep.ir.compare import has_locations
from irstep.launch.log_flags import LOCATIONS
from irstep.reduce.runnable import inline, only_calls
from irstep.reduce.search import Judgement, Search
from irstep.reduce.symptoms import Symptom, SymptomKind, error_symptom, symptoms_of
from irstep.rerun.messages import diagnostics_in, line_in_input
from irstep.rerun.process import DEFAULT_SECONDS, Result
from irstep.rerun.reproducer import Reproducer
from irstep.rerun.result_script import WrongOutput
from irstep.rerun.search import is_bad
from irstep.rerun.tool import Tool, UserTest

# The dump proves that the pass began, so that the input was valid. In local scope it leaves out the weights.
_SHOW_THAT_THE_PASS_BEGINS = ("--mlir-print-ir-before-all", "--mlir-print-local-scope")
_PASS_BEGAN = b"IR Dump Before"
_EMPTY_PROGRAM = b"module {}\n"
_SHORTEST_LIMIT = 10.0
_TIMES_THE_WHOLE_INPUT = 10


class NotReproduced(IrstepError):
    """The whole input does not fail as it should, so there is nothing to keep while shrinking it."""


class PassSucceeds(NotReproduced):
    """If anything is wrong, it is the pass's result."""


class Patience(NamedTuple):
    """After how many seconds a pass is taken to hang."""

    whole_input: float
    candidate: float
    """Shorter, since each candidate that still hangs costs this long."""


class Compiler:
    """The user's tool, set up for one step. It counts its reruns."""

    def __init__(self, tool: Tool, step: Reproducer) -> None:
        self.tool = tool
        self.step = step
        self.reruns = 0
        self._lock = threading.Lock()

    def print(self, text: bytes, *flags: str) -> Result:
        """Parses and verifies the text, with no pass."""
        self._count_a_rerun()
        return self.tool.run(text, flags=[*self.step.flags, *flags])

    def run_pass(self, text: bytes, seconds: float) -> Result:
        self._count_a_rerun()
        flags = [*self.step.flags, *_SHOW_THAT_THE_PASS_BEGINS]
        return self.tool.run(text, self.step.pipeline, flags, seconds)

    def output_of_pass(self, text: bytes, *flags: str, seconds: float | None = None) -> Result:
        self._count_a_rerun()
        return self.tool.run(text, self.step.pipeline, [*self.step.flags, *flags], seconds)

    def _count_a_rerun(self) -> None:
        with self._lock:
            self.reruns += 1


class Judge(ABC):
    """Learns the failure from the whole input, and then looks for it in each candidate."""

    def __init__(self, compiler: Compiler) -> None:
        self.compiler = compiler
        self.failure = ""
        """In words, once it is learned."""
        self.blamed_line: int | None = None
        """The line of the whole input that the failure points to."""
        self.wrong_output: WrongOutput | None = None
        """For a miscompile: that of the whole input, and then of the one that was confirmed."""
        self.notes: list[str] = []
        self.needs_main = False
        """Whether a candidate is run, so that its `main` must take no arguments."""

    @abstractmethod
    def learn(self, text: bytes) -> None:
        """Raises NotReproduced if the text does not fail."""

    @abstractmethod
    def judge(self, text: bytes) -> Judgement:
        """Several threads call this at once."""

    @abstractmethod
    def confirm(self, text: bytes, is_in_a_hurry: bool) -> Result | None:
        """One more rerun, with the full time limit. None unless the failure is there."""

    def simplify(self, search: Search) -> None:
        """Tries the edits that suit a program with a `main`."""
        search.one_by_one(inline, only_calls(search.root))

    def passes(self, text: bytes) -> bool:
        """Whether nothing at all is wrong with it, which is more than that the failure is gone."""
        return False

    def stop(self) -> None:
        self.compiler.tool.stop()


class PassJudge(Judge):
    """Runs the step's pass, and looks for the same error, crash or hang."""

    def __init__(self, compiler: Compiler, logged: Symptom | None, patience: Patience) -> None:
        super().__init__(compiler)
        self._logged = logged
        self._expects_a_hang = bool(logged and logged.kind is SymptomKind.HANG)
        self._full_seconds = patience.whole_input if self._expects_a_hang else compiler.tool.seconds
        self._seconds = patience.candidate
        self._sought = Symptom(SymptomKind.ERROR)

    def learn(self, text: bytes) -> None:
        started = time.monotonic()
        result = self.compiler.run_pass(text, self._full_seconds)
        self._sought = self._symptom_to_keep(result)
        self.failure = str(self._sought)
        if self._sought.kind is not SymptomKind.HANG:
            self._seconds = max(_SHORTEST_LIMIT, _TIMES_THE_WHOLE_INPUT * (time.monotonic() - started))
        errors = (error for error in diagnostics_in(result) if error_symptom(error) == self._sought)
        self.blamed_line = next((line_in_input(error.head) for error in errors), None)

    def judge(self, text: bytes) -> Judgement:
        return self._verdict(self.compiler.run_pass(text, min(self._seconds, self._full_seconds)))

    def confirm(self, text: bytes, is_in_a_hurry: bool) -> Result | None:
        result = self.compiler.run_pass(text, self._full_seconds)
        return result if self._verdict(result) is Judgement.SAME_FAILURE else None

    def passes(self, text: bytes) -> bool:
        return self.compiler.run_pass(text, self._seconds).succeeded

    def _verdict(self, result: Result) -> Judgement:
        if result.succeeded:
            return Judgement.DIFFERENT
        if _PASS_BEGAN not in result.stderr:
            return Judgement.INVALID
        return Judgement.SAME_FAILURE if self._sought in symptoms_of(result) else Judgement.DIFFERENT

    def _symptom_to_keep(self, result: Result) -> Symptom:
        name = self.compiler.tool.name
        symptoms = symptoms_of(result)
        if not symptoms:
            raise PassSucceeds(f"{name} runs this step's pass without failing; --test COMMAND can say what is wrong")
        if _PASS_BEGAN not in result.stderr:
            raise NotReproduced(f"{name} did not get as far as this step's pass: {result.error}")
        # A log that merely ends may have been cut off by any kind of failure.
        if not self._logged or self._expects_a_hang:
            return symptoms[0]
        for symptom in symptoms:
            if symptom.agrees_with(self._logged):
                return symptom
        raise NotReproduced(f"the log shows this {self._logged}\nbut {name} fails in another way: {result.error}")


class CommandJudge(Judge):
    """Runs the user's test on each valid candidate, and looks for the exit status that the whole input gave.

    A test for `bisect` passes before the step and fails after it. Then each candidate must do both.
    """

    def __init__(self, compiler: Compiler, test: UserTest) -> None:
        super().__init__(compiler)
        self.test = test
        self._sought: int | None = None
        self._sought_after_the_pass: int | None = None

    @property
    def blames_the_pass(self) -> bool:
        return self._sought_after_the_pass is not None

    def learn(self, text: bytes) -> None:
        started = time.monotonic()
        self._sought = _status(self.test.run(self.custom_form(text).stdout))
        if self._sought is not None and self.test.seconds == DEFAULT_SECONDS:  # A candidate may loop for ever.
            self.test.seconds = max(_SHORTEST_LIMIT, _TIMES_THE_WHOLE_INPUT * (time.monotonic() - started))
        self.failure = "the test times out" if self._sought is None else f"the test exits with {self._sought}"
        after = self._status_after_the_pass(text) if self._sought == 0 and self.compiler.step.pipeline else None
        if after is not None and is_bad(after):
            self._sought_after_the_pass = after
            self.failure += f" before the pass, and with {after} after it"
        elif _status(self.test.run(_EMPTY_PROGRAM)) == self._sought:
            raise NotReproduced(f"{self.failure} on the step's input and on an empty module alike, so it shows nothing")

    def judge(self, text: bytes) -> Judgement:
        printed = self.custom_form(text)
        if not printed.succeeded:
            return Judgement.INVALID
        return Judgement.SAME_FAILURE if self._still_fails(printed.stdout) else Judgement.DIFFERENT

    def confirm(self, text: bytes, is_in_a_hurry: bool) -> Result | None:
        # The test has seen this program in custom form already, and the user may have just stopped it for being slow.
        if not is_in_a_hurry and not self._still_fails(text):
            return None
        return self.compiler.run_pass(text, self.compiler.tool.seconds)

    def stop(self) -> None:
        super().stop()
        self.test.stop()

    def custom_form(self, text: bytes) -> Result:
        return self.compiler.print(text, *location_flags(text))

    def _still_fails(self, text: bytes) -> bool:
        if _status(self.test.run(text)) != self._sought:
            return False
        return not self.blames_the_pass or self._status_after_the_pass(text) == self._sought_after_the_pass

    def _status_after_the_pass(self, text: bytes) -> int | None:
        passed = self.compiler.output_of_pass(text, *location_flags(text))
        return _status(self.test.run(passed.stdout)) if passed.succeeded else None


def location_flags(text: bytes) -> list[str]:
    """The flags that make the compiler print the locations in a candidate, if it has any."""
    return [LOCATIONS] if has_locations(text) else []


def _status(result: Result) -> int | None:
    return result.status if result.timed_out_after is None else None
