package weir.scripts.random;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A row of the reference interpreter. */
record ReferenceInterpreterRow(long time, Map<String, Object> values) {
    static final Comparator<Object> NULLS_LAST = Comparator.nullsLast((one, other) -> one instanceof Long number
            ? number.compareTo((Long) other)
            : one.toString().compareTo(other.toString()));

    static final Comparator<List<Object>> IN_ORDER = (one, other) -> IntStream.range(0, one.size())
            .map(index -> NULLS_LAST.compare(one.get(index), other.get(index)))
            .filter(order -> order != 0)
            .findFirst()
            .orElse(0);

    static ReferenceInterpreterRow of(long time, Object key, Object group, Object value) {
        var values = new HashMap<String, Object>();
        values.put("k", key);
        values.put("g", group);
        values.put("v", value);
        return new ReferenceInterpreterRow(time, values);
    }

    Object get(String column) {
        return values.get(column);
    }

    Long number(String column) {
        return (Long) values.get(column);
    }

    ReferenceInterpreterRow as(String alias) {
        var renamed = new HashMap<String, Object>();
        values.forEach((name, value) -> renamed.put(alias + "." + name, value));
        return new ReferenceInterpreterRow(time, renamed);
    }

    ReferenceInterpreterRow and(ReferenceInterpreterRow other) {
        var both = new HashMap<>(values);
        both.putAll(other.values);
        return new ReferenceInterpreterRow(time, both);
    }

    static List<ReferenceInterpreterRow> byTime(Stream<ReferenceInterpreterRow> rows) {
        return rows.sorted(Comparator.comparingLong(ReferenceInterpreterRow::time))
                .toList();
    }
}
