package weir.functions.operator;

import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.problem.RunException;
import weir.functions.kernel.FunctionCallSite;

/**
 * An argument that only some rows need, and that must not fail for the others.
 *
 * <p>Working on all rows is faster than picking some out, so that is tried until it fails once. Never trying again is what
 * keeps nested calls from doubling their work at each level.
 */
final class LazyArgument {
    private final Evaluator evaluator;
    private final Type type;
    private boolean hasFailed;

    private LazyArgument(Evaluator evaluator, Type type) {
        this.evaluator = evaluator;
        this.type = type;
    }

    /** A call's arguments after the first, which every row needs. */
    static List<LazyArgument> afterFirst(FunctionCallSite site) {
        return IntStream.range(1, site.arguments().size())
                .mapToObj(index -> new LazyArgument(site.arguments().get(index), site.type(index)))
                .toList();
    }

    /** A value for each row, which means nothing unless the row's mark is {@code needed}. */
    Column evaluate(Batch rows, boolean[] marks, boolean needed) {
        if (!contains(marks, needed)) {
            return Column.repeat(type, null, marks.length);
        }
        if (!hasFailed) {
            try {
                return evaluator.evaluate(rows);
            } catch (RunException perhapsForAnotherRow) {
                hasFailed = true;
            }
        }
        int[] chosen = new BooleanColumn(needed ? marks : BooleanOperators.not(marks), null).trueRows();
        var places = new int[marks.length];
        for (int index = 0; index < chosen.length; index++) {
            places[chosen[index]] = index;
        }
        return evaluator.evaluate(rows.take(chosen)).take(places);
    }

    private static boolean contains(boolean[] marks, boolean wanted) {
        for (boolean mark : marks) {
            if (mark == wanted) {
                return true;
            }
        }
        return false;
    }
}
