package weir.init.sample;

import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.support.keys.KeyIndex;

/** A column of a sample, with its values. */
public final class SampleColumn {
    private final DraftColumnDeclaration declared;
    private final Column values;
    private final int known;
    private final int[] ids;
    private final int distinct;

    SampleColumn(DraftColumnDeclaration declared, Column values) {
        this.declared = declared;
        this.values = values;
        known = (int) IntStream.range(0, values.size())
                .filter(row -> !values.isNull(row))
                .count();
        var index = new KeyIndex(List.of(values.type()));
        ids = index.add(List.of(values), values.size());
        distinct = index.size() - (known < values.size() ? 1 : 0);
    }

    public DraftColumnDeclaration declared() {
        return declared;
    }

    public String name() {
        return declared.name();
    }

    public Type type() {
        return declared.type();
    }

    public Column values() {
        return values;
    }

    /** The share of the rows that have a value. */
    public double filled() {
        return (double) known / Math.max(1, values.size());
    }

    /** A number for a row's value, which equal ones share. */
    public int id(int row) {
        return ids[row];
    }

    /** How many values it has, without NULL. */
    public int distinct() {
        return distinct;
    }

    /** NaN for NULL. */
    public double number(int row) {
        return values.value(row) instanceof Number number ? number.doubleValue() : Double.NaN;
    }

    /** Those that are finite, in rising order. */
    public double[] numbers() {
        return IntStream.range(0, values.size())
                .mapToDouble(this::number)
                .filter(Double::isFinite)
                .sorted()
                .toArray();
    }

    /** Whether it only repeats a part of the time. */
    public boolean isCalendarPart() {
        return TimestampPartsCombiner.isCalendarPart(declared);
    }

    /** Whether it could be a level of a roster, which has a since and an until of its own. */
    public boolean isDiscrete() {
        return (type() == Type.STRING || type() == Type.BIGINT)
                && !isCalendarPart()
                && !name().matches("(?i)since|until");
    }
}
