"""Follows an op one way along a trail, and goes on with the op that it came from, or with all that it became."""

from collections.abc import Iterator

from irstep.analysis.history.excerpts import Excerpt
from irstep.analysis.history.inlining import copy_in_caller, original_in_callee
from irstep.analysis.history.lineage import Hop, Trail, Way
from irstep.analysis.history.moments import Moment, MomentKind, edit_of, moment_of, pattern_behind
from irstep.analysis.history.replacement import Crossing
from irstep.analysis.history.windows import windows
from irstep.certainty import Certainty, least_sure
from irstep.diff.result import CHANGED, MOVED, MOVED_AND_CHANGED
from irstep.ir.display import op_name_of
from irstep.pipeline.steps import MAY_HOLD_OTHERS_WORK, Step

_ON_THE_WAY = {
    Way.BACKWARD: "This happened after that pass, in one whose dumps do not show the whole function.",
    Way.FORWARD: "This happened before that pass, in one whose dumps do not show the whole function.",
}


class OpFollower:
    """Its moments are those of one op. When that op goes, another of those that the first one became takes over."""

    def __init__(self, trail: Trail, function: Excerpt, op: int) -> None:
        self._trail = trail
        self._is_backward = trail.direction is Way.BACKWARD
        self._function = function
        self._ops = [op]
        """The lines in the function of all that stands for the op by now, the one to report on first."""
        self._certainty = Certainty.PROVEN_BY_LOG
        self._was_replaced = False

    def moments(self) -> Iterator[Moment]:
        hops = self._trail.hops(self._function)
        while hop := next(hops, None):
            self._weaken(self._trail.log.certainty(hop.step))
            if moment := self._cross(hop):
                yield self._with_doubts(moment, hop)
            if not self._ops:
                return
            if self._function is not hop.far:
                hops = self._trail.hops(self._function, past=hop.step)
        if self._trail.steps and (self._is_backward or self._was_replaced):
            yield self._farthest_sight(self._trail.steps[-1], self._function.without_place())

    def _cross(self, hop: Hop) -> Moment | None:
        """Moves to the far side of the hop."""
        if hop.far and hop.far.text == hop.near.text:
            self._function = hop.far
            return None
        crossing = self._crossing(hop.near, hop.far) if hop.far else None
        if crossing and crossing.partners[crossing.near.line_from_whole(self._ops[0])] >= 0:
            return self._cross_by(crossing, hop.step)
        # Outlining, inlining and renaming take an op out of its function.
        if hop.sides and (not crossing or hop.sides[0].function_names() != hop.sides[1].function_names()):
            return self._cross_whole_step(hop)
        if not crossing:
            return self._end(hop)
        return self._cross_inlining(hop) or self._cross_by(crossing, hop.step)

    def _crossing(self, near: Excerpt, far: Excerpt) -> Crossing:
        """A rerun tells of the whole function."""
        return Crossing(self._trail, *((near, far) if self._trail.locate else windows(near, far, self._ops)))

    def _cross_by(self, crossing: Crossing, step: Step) -> Moment | None:
        self._ops = list(map(crossing.near.line_from_whole, self._ops))
        crossing = self._proven_if_need_be(crossing, step)
        op = self._ops[0]
        moment = self._survived(crossing, step) if crossing.partners[op] >= 0 else self._replaced(crossing, step)
        onward = (each for known in self._ops for each in crossing.onward(known))
        self._ops = list(map(crossing.far.line_in_whole, dict.fromkeys(onward)))
        self._function = crossing.far.whole
        return moment

    def _proven_if_need_be(self, crossing: Crossing, step: Step) -> Crossing:
        """The compiler is run only for a step that leaves a doubt about these ops."""
        if not self._trail.locate or all(map(crossing.is_proven, self._ops)):
            return crossing
        by_rerun = self._trail.compare_by_rerun(crossing.near, crossing.far, step)
        return Crossing(self._trail, crossing.near, crossing.far, by_rerun) if by_rerun else crossing

    def _cross_whole_step(self, hop: Hop) -> Moment | None:
        assert hop.sides
        near_side, far_side = hop.sides
        crossing = Crossing(self._trail, near_side.whole(), far_side.whole())
        shifted = _shifted(self._ops, hop.near, crossing.near)
        if crossing.partners[shifted[0]] < 0 and (inlined := self._cross_inlining(hop)):
            return inlined
        self._ops = shifted
        moment = self._cross_by(crossing, hop.step)
        if self._ops:
            self._function = far_side.around((crossing.far.first_line or 0) + self._ops[0])
            inside = range(len(self._function.lines))
            self._ops = [op for op in _shifted(self._ops, crossing.far, self._function) if op in inside]
        return moment

    def _survived(self, crossing: Crossing, step: Step) -> Moment | None:
        op = self._ops[0]
        kinds = crossing.kinds(op)
        self._weaken(crossing.certainty_of_partner(op))
        if kinds.isdisjoint((CHANGED, MOVED, MOVED_AND_CHANGED)):
            return None
        direction = self._trail.direction
        before, after = direction.before_and_after(crossing.near, crossing.far)
        op_before, op_after = direction.before_and_after(op, crossing.partners[op])
        kind: MomentKind = "changed" if kinds.isdisjoint((MOVED, MOVED_AND_CHANGED)) else "moved"
        edit = edit_of(before, op_before, after, op_after, crossing.diff.rewired.get(op_after, frozenset()))
        return moment_of(step, kind, after, op_after)._replace(edit=edit)

    def _replaced(self, crossing: Crossing, step: Step) -> Moment:
        link = crossing.link(self._ops[0])
        self._weaken(link.certainty)
        self._was_replaced = True
        ending: MomentKind = "replaced" if link.main else "erased"
        moment = moment_of(step, "created" if self._is_backward else ending, crossing.near, self._ops[0])
        source = op_name_of(crossing.far.lines[link.main[0]]) if link.main else None
        return moment._replace(
            related=tuple(map(crossing.far.op_text, (*link.main, *link.others))),
            is_one_of=link.is_one_of,
            pattern=pattern_behind(self._trail.log, moment, source if self._is_backward else moment.op),
        )

    def _cross_inlining(self, hop: Hop) -> Moment | None:
        op = self._ops[0]
        found = original_in_callee(self._trail, hop, op) if self._is_backward else copy_in_caller(self._trail, hop, op)
        if not found:
            return None
        self._function = found.function
        self._ops = [found.op]
        self._weaken(Certainty.INFERRED)
        return moment_of(hop.step, "moved", *((hop.near, op) if self._is_backward else found))

    def _end(self, hop: Hop) -> Moment:
        """The log does not show the far side, or the function is not on it."""
        _, far_version = self._trail.direction.near_and_far(hop.step.before, hop.step.after)
        if far_version:
            moment = moment_of(hop.step, "created" if self._is_backward else "erased", hop.near, self._ops[0])
        else:
            moment = self._farthest_sight(hop.step, hop.near)
        self._ops = []
        return moment

    def _farthest_sight(self, step: Step, function: Excerpt) -> Moment:
        moment = moment_of(step, "present" if self._is_backward else "last seen", function, self._ops[0])
        heirs = self._ops if self._was_replaced and not self._is_backward else []
        return moment._replace(related=tuple(function.ir.op_text(op) for op in heirs), certainty=self._certainty)

    def _weaken(self, link: Certainty) -> None:
        self._certainty = least_sure(self._certainty, link)

    def _with_doubts(self, moment: Moment, hop: Hop) -> Moment:
        if hop.made_by:
            return moment._replace(step=hop.made_by, line=None, certainty=self._certainty)
        doubts = [caveat.value for caveat in hop.step.caveats if caveat in MAY_HOLD_OTHERS_WORK]
        if hop.is_on_the_way:
            doubts = [_ON_THE_WAY[self._trail.direction]]
            moment = moment._replace(line=None)
        if doubts and moment.kind not in ("present", "last seen"):
            return moment._replace(certainty=Certainty.INFERRED, doubt=" ".join(doubts))
        return moment._replace(certainty=self._certainty)


def _shifted(lines: list[int], source: Excerpt, target: Excerpt) -> list[int]:
    """The same lines in another excerpt of one side."""
    distance = (source.first_line or 0) - (target.first_line or 0)
    return [line + distance for line in lines]
