package weir.operators.aggregate;

import java.util.List;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Column;
import weir.api.operator.Output;

/** Joins the results of shards, each in the order of its keys, into one in that order. The keys are the columns {@code [from, to)}. */
record KeyMerge(List<Batch> parts, int from, int to) {
    void emitTo(Output out) {
        int total = parts.stream().mapToInt(Batch::size).sum();
        var all = new BatchBuilder(
                parts.get(0).columns().stream().map(Column::type).toList(), total);
        var starts = new int[parts.size()];
        for (int part = 0; part < starts.length; part++) {
            starts[part] = all.size();
            all.addAll(parts.get(part));
        }
        var next = new int[parts.size()];
        var order = new int[total];
        for (int place = 0; place < total; place++) {
            int part = least(next);
            order[place] = starts[part] + next[part]++;
        }
        out.emit(all.take(order));
    }

    private int least(int[] next) {
        int least = -1;
        for (int part = 0; part < next.length; part++) {
            if (next[part] < parts.get(part).size()
                    && (least < 0 || precedes(parts.get(part), next[part], parts.get(least), next[least]))) {
                least = part;
            }
        }
        return least;
    }

    private boolean precedes(Batch left, int leftRow, Batch right, int rightRow) {
        int order = 0;
        for (int key = from; key < to && order == 0; key++) {
            order = left.column(key).compare(leftRow, right.column(key), rightRow);
        }
        return order < 0;
    }
}
