package weir.init.draft;

import java.util.List;
import java.util.stream.Collectors;
import weir.init.sample.DraftColumnDeclaration;
import weir.init.sample.SampleColumn;
import weir.init.sample.SampleQueryRunner;

/** A script that is being written. */
final class CqlScriptBuilder {
    private final SampleQueryRunner runner;
    private final StringBuilder text = new StringBuilder();

    CqlScriptBuilder(SampleQueryRunner runner) {
        this.runner = runner;
    }

    String name(String name) {
        return runner.spelling(name);
    }

    String names(List<SampleColumn> columns) {
        return columns.stream().map(column -> name(column.name())).collect(Collectors.joining(", "));
    }

    String columns(List<DraftColumnDeclaration> columns) {
        List<String> each = columns.stream()
                .map(column -> column.inCql(name(column.name())))
                .toList();
        String line = String.join(", ", each);
        return line.length() < 70 ? "(" + line + ")" : "(\n  " + String.join(",\n  ", each) + "\n)";
    }

    CqlScriptBuilder paragraph() {
        return line("");
    }

    CqlScriptBuilder remark(String remark) {
        text.append(DraftCommentWording.comment("--", remark));
        return this;
    }

    CqlScriptBuilder line(String line) {
        text.append(line).append('\n');
        return this;
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
