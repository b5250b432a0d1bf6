"""New ops that order alone would give to the wrong op. Lines count from 0, and line 0 is the function's."""

from irstep.diff.diff import Comparison
from tests.helpers import function, module


def compared(before, after):
    """Each side is a function's body, indented as a compiler prints it."""
    bodies = ([line[8:] for line in text.strip("\n").rstrip().split("\n")] for text in (before, after))
    return Comparison(*(function(*body).encode() for body in bodies))


def ops_before(comparison, line_after):
    return set(comparison.changes.at_after(line_after).before)


def test_the_op_that_takes_a_result_apart_is_the_next_one():
    """Among many ops that became one op each, so that a long expansion looks unlikely."""
    others = [f"%p{index} = a.part %y[{index}] : i32" for index in range(40)]
    used = "".join(f", %p{index}" for index in range(40))
    before = function(
        *others,
        "%m = arith.muli %x, %x : vector<16xi32>",
        "%s16 = a.fold %m, %y : vector<16xi32> into i32",
        f"return %s16{used}",
    )
    after = function(
        *(line.replace("a.part", "b.part") for line in others),
        "%m = spirv.IMul %x, %x : vector<16xi32>",
        *(f"%e{index} = spirv.CompositeExtract %m[{index} : i32] : vector<16xi32>" for index in range(16)),
        "%s1 = spirv.IAdd %e0, %y : i32",
        *(f"%s{index + 1} = spirv.IAdd %e{index}, %s{index} : i32" for index in range(1, 16)),
        f"return %s16{used}",
    )
    sources = Comparison(before.encode(), after.encode()).sources.of
    assert [sources[line] for line in range(41, 74)] == [41] + [42] * 32


def test_a_nest_that_became_straight_code_is_one_change():
    comparison = compared(
        """
        a.execute %x {
          a.concurrent {
            a.dispatch %y
          }
        }
        """,
        """
        b.record %x {
          b.launch %y
          b.barrier %y
        }
        """,
    )
    assert ops_before(comparison, 3) >= {1, 2, 3}


def test_a_loops_next_index_is_not_the_work_of_the_loop_inside():
    comparison = compared(
        """
        scf.for %i = %x to %y step %x {
          scf.for %j = %x to %y step %x {
            a.use %i, %j
          }
        }
        """,
        """
        %0 = scf.while (%i = %x) : (index) -> index {
          %1 = arith.cmpi slt, %i, %y : index
          scf.condition(%1) %i : index
        } do {
        ^bb0(%i: index):
          %1 = arith.addi %i, %x : index
          %2 = scf.while (%j = %x) : (index) -> index {
            %3 = arith.cmpi slt, %j, %y : index
            scf.condition(%3) %j : index
          } do {
          ^bb0(%j: index):
            %3 = arith.addi %j, %x : index
            a.use %i, %j
            scf.yield %3 : index
          }
          scf.yield %1 : index
        }
        """,
    )
    assert [comparison.sources.of[line] for line in (2, 6, 7, 8, 12)] == [1, 1, 2, 2, 2]


def test_the_ops_of_an_inlined_region_read_what_was_passed_to_it():
    comparison = compared(
        """
        %t = a.make : tensor<8xf32>
        a.region %t {
        ^bb0(%in: tensor<8xf32>):
          %0 = a.part %in, %x : tensor<4xf32>
          %1 = a.insert %0, %in : tensor<8xf32>
          a.yield %1 : tensor<8xf32>
        }
        """,
        """
        %t = a.make : tensor<8xf32>
        %0 = b.view %t, %x : memref<4xf32>
        b.map %0, %t {
        ^bb0(%e: f32):
          b.yield %e : f32
        }
        """,
    )
    assert [comparison.sources.of[line] for line in (2, 3)] == [4, 5]


def test_an_op_that_changed_the_type_may_have_made_some_of_its_neighbours_ops():
    comparison = compared(
        """
        %0 = a.bitcast %x : i32 to vector<4xi8>
        %1 = a.widen %0 : vector<4xi8> to vector<4xi32>
        return %1
        """,
        """
        %0 = b.splat %x, %x : vector<4xi32>
        %1 = b.mask %x : vector<4xi32>
        %2 = b.shift %0, %1 : vector<4xi32>
        return %2
        """,
    )
    assert comparison.sources.blend_of_added(1).removed == [1, 2]


def test_a_copy_of_a_regions_op_is_not_given_to_the_next_op_alone():
    comparison = compared(
        """
        %0 = a.reduce %x {
        ^bb0(%p: f32, %q: f32):
          %2 = a.maxnumf %p, %q : f32
          a.yield %2 : f32
        } : f32
        %1 = a.splat %0 : f32 -> tensor<4xf32>
        return %1
        """,
        """
        %0 = b.first %x : f32
        %1 = b.maxnum %0, %0 : f32
        %2 = b.exchange %1 : i32
        %3 = b.maxnum %1, %2 : f32
        %4 = b.fill %3 : vector<4xf32>
        return %4
        """,
    )
    assert 3 in ops_before(comparison, 4)
    assert 1 in ops_before(comparison, 3)


def test_an_op_is_known_by_its_kind_and_through_the_letters_of_its_type():
    for old, new in [("arith.addf", "vector.reduction <add>,"), ("arith.truncf", "llvm.fptrunc")]:
        comparison = compared(
            f"""
        %0 = a.first %x : f32
        %1 = {old} %0 : f32
        %2 = a.last %1 : f32
        return %2
        """,
            f"""
        %0 = {new} %x : f32
        %1 = b.other %0 : f32
        return %1
        """,
        )
        assert comparison.sources.of[1] == 2


def test_work_that_moved_to_an_initializer_goes_with_the_op_that_now_loads_its_result():
    before = module(function("%0 = a.find %x, @one", "%1 = a.find %x, @two", "return %0, %1"))
    initializer = ["%d = b.device"]
    for name in ("one", "two"):
        initializer += [f"%{name} = b.create %d, @{name}", f"util.global.store %{name}, @kept_{name} : i32"]
    after = module(
        "util.global private @kept_one : i32",
        "util.global private @kept_two : i32",
        "\n".join(["util.initializer {", *(f"  {line}" for line in initializer), "}"]),
        function("%0 = util.global.load @kept_one : i32", "%1 = util.global.load @kept_two : i32", "return %0, %1"),
    )
    sources = Comparison(before.encode(), after.encode()).sources.of
    assert [sources.get(line) for line in range(4, 9)] == [None, 2, 2, 3, 3]


def test_a_new_op_on_another_kind_of_value_is_not_an_old_one_that_moved():
    comparison = compared(
        """
        a.loop %x {
          %2 = a.read %x : vector<2xf32>
          %3 = vector.extract %2[0] : f32 from vector<2xf32>
          a.use %3
        }
        %0 = a.mul %x, %y : vector<2xf32>
        a.write %0
        """,
        """
        a.loop %x {
          %3 = b.load %x : f32
          a.use %3
        }
        %0 = a.mul %x, %y : vector<2xf32>
        %1 = vector.extract %0[0] : f32 from vector<2xf32>
        b.store %1
        """,
    )
    assert ops_before(comparison, 6) == {7}


def test_an_unused_op_is_not_called_dead_beside_many_ops_without_a_source():
    kept = [f"%k{index} = a.kept {index} %y : i32" for index in range(50)]
    before = function(*kept, "%old = a.atomic %x : i32", "return")
    after = function(*kept, *(f"b.poke %k{index}" for index in range(50)), "return")
    change = Comparison(before.encode(), after.encode()).changes.at_after(60)
    assert 51 in change.before


def test_makers_that_read_each_other_take_in_a_reshape():
    """As ops may in a graph region."""
    comparison = compared(
        """
        %a = a.first %x, %b : vector<2x4xf32>
        %b = a.second %y, %a : vector<2x4xf32>
        %c = a.reshape %b : vector<2x4xf32> to vector<8xf32>
        return %c
        """,
        """
        %a = b.first %x, %b : vector<8xf32>
        %b = b.second %y, %a : vector<8xf32>
        return %b
        """,
    )
    assert ops_before(comparison, 1) >= {1, 2, 3}
