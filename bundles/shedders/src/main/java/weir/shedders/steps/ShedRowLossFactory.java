package weir.shedders.steps;

import java.time.ZoneId;
import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.data.Batch;
import weir.api.data.Field;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.operator.Loss;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.time.Span;
import weir.support.rows.DroppedRowFormatter;

/** Makes a loss of a shed row, but only when somebody looks at it. */
final class ShedRowLossFactory {
    private final List<Field> columns;
    private final int[] places;
    private final int number;
    private final String detail;
    private final ZoneId zone;

    /** @param step either of a shedder's two */
    ShedRowLossFactory(Plan step, ZoneId zone) {
        this.zone = zone;
        Schema input = step.input().schema();
        columns = SheddingDeclaration.streamUnder(step).map(Scan::schema).orElse(input).fields().stream()
                .filter(field -> !field.name().equals(Scan.MARK))
                .toList();
        places = input.indexesOf(columns.stream().map(Field::name).toList());
        Plan choosing = step;
        while (!choosing.own().has(SheddingSteps.chanceOf(step).name())) {
            choosing = choosing.input();
        }
        number = choosing.parameters()
                .find(SheddingSpec.NUMBER, Expression.Reference.class)
                .map(column -> input.indexOf(column.name()))
                .orElse(-1);
        detail = "chosen by the shedder " + SheddingSpec.of(choosing).shedder();
    }

    /** Each row's number in its stream, from 0. */
    long[] numbers(Batch rows) {
        return ((LongColumn) rows.column(number)).values();
    }

    List<Loss> of(Batch rows, int[] shed) {
        var formatter = new DroppedRowFormatter(rows.columns(places), zone);
        return new AbstractList<>() {
            @Override
            public Loss get(int index) {
                return lossAt(rows, shed[index], formatter);
            }

            @Override
            public int size() {
                return shed.length;
            }
        };
    }

    private Loss lossAt(Batch rows, int row, DroppedRowFormatter formatter) {
        var values = new HashMap<String, Object>();
        for (int index = 0; index < places.length; index++) {
            Object value = rows.column(places[index]).value(row);
            if (value != null) {
                values.put(columns.get(index).name(), value);
            }
        }
        long time = rows.times()[row];
        long position = number < 0 ? 0 : numbers(rows)[row] + 1;
        return new Loss(
                Loss.Reason.SHED,
                position,
                detail,
                formatter.line(row),
                time,
                time,
                new Span(time, time + 1),
                true,
                values);
    }
}
