package weir.operators.aggregate;

import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.function.Accumulator;
import weir.support.rows.CompositeState;

/**
 * Measures of groups that are numbered from 0.
 *
 * @param measures for each accumulator, the number of its measure in the aggregate
 */
record GroupAccumulators(CompiledAggregate aggregate, int[] measures, List<Accumulator> parts)
        implements CompositeState {
    /** The same measures with no groups. */
    GroupAccumulators empty() {
        return aggregate.newAccumulators(measures);
    }

    void reserve(int groups) {
        parts.forEach(accumulator -> accumulator.reserve(groups));
    }

    void add(int[] groups, Batch rows) {
        for (int part = 0; part < parts.size(); part++) {
            aggregate.feed(measures[part], groups, rows, parts.get(part)::add);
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

    void addResults(int[] groups, AggregateResultColumns results) {
        for (int part = 0; groups.length > 0 && part < parts.size(); part++) {
            results.add(measures[part], parts.get(part)::results, groups);
        }
    }
}
