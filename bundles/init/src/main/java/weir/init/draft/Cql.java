package weir.init.draft;

import java.util.List;
import java.util.stream.Collectors;
import weir.init.sample.Attribute;
import weir.init.sample.Declared;
import weir.init.sample.Reading;

/** A script that is being written. */
final class Cql {
    private final Reading reading;
    private final StringBuilder text = new StringBuilder();

    Cql(Reading reading) {
        this.reading = reading;
    }

    String name(String name) {
        return reading.spelling(name);
    }

    String names(List<Attribute> columns) {
        return columns.stream().map(column -> name(column.name())).collect(Collectors.joining(", "));
    }

    String columns(List<Declared> columns) {
        List<String> each = columns.stream()
                .map(column -> column.inCql(name(column.name())))
                .toList();
        String line = String.join(", ", each);
        return line.length() < 70 ? "(" + line + ")" : "(\n  " + String.join(",\n  ", each) + "\n)";
    }

    Cql paragraph() {
        return line("");
    }

    Cql remark(String remark) {
        text.append(Words.comment("--", remark));
        return this;
    }

    Cql line(String line) {
        text.append(line).append('\n');
        return this;
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
