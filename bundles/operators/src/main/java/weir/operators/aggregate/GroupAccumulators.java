package weir.operators.aggregate;

import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.function.Accumulator;
import weir.support.rows.CompositeState;

/** All the measures of groups that are numbered from 0. */
record GroupAccumulators(CompiledAggregate aggregate, List<Accumulator> parts) implements CompositeState {
    void reserve(int groups) {
        parts.forEach(accumulator -> accumulator.reserve(groups));
    }

    void add(int[] groups, Batch rows) {
        for (int measure = 0; measure < parts.size(); measure++) {
            aggregate.feed(measure, parts.get(measure), groups, rows);
        }
    }

    void merge(int group, GroupAccumulators source, int sourceGroup) {
        for (int measure = 0; measure < parts.size(); measure++) {
            parts.get(measure).merge(group, source.parts.get(measure), sourceGroup);
        }
    }

    /** Merges each of the source's groups, in turn, into the one that is given for it. */
    void mergeAll(int[] groups, GroupAccumulators source) {
        for (int measure = 0; measure < parts.size(); measure++) {
            Accumulator own = parts.get(measure);
            Accumulator other = source.parts.get(measure);
            for (int theirs = 0; theirs < groups.length; theirs++) {
                own.merge(groups[theirs], other, theirs);
            }
        }
    }

    void clear(int group) {
        parts.forEach(accumulator -> accumulator.clear(group));
    }

    List<Column> results(int[] groups) {
        return parts.stream().map(accumulator -> accumulator.results(groups)).toList();
    }
}
