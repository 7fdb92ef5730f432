package weir.flow;

import java.nio.file.Path;
import java.util.List;
import weir.api.plugin.Options;
import weir.api.syntax.Language;
import weir.api.syntax.Script;
import weir.api.syntax.Statement;
import weir.cql.CqlLanguage;

/** Scripts as trees. */
final class FlowAndCqlSyntaxTrees {
    private static final Language CQL = new CqlLanguage();

    private FlowAndCqlSyntaxTrees() {}

    static List<Statement> flow(String text) {
        return new FlowLanguage(CQL).parse(new Script("test.flow", text, Path.of("")), Options.NONE);
    }

    static List<Statement> cql(String text) {
        return CQL.parse(new Script("test.cql", text, Path.of("")), Options.NONE);
    }

    /** Without the places, and without the typed text of a column that has an alias. */
    static String printed(List<Statement> statements) {
        return statements
                .toString()
                .replaceAll("test\\.\\w+:\\d+:\\d+", "")
                .replaceAll("(alias=Name\\[[^]]*]), text=[^]]*", "$1");
    }
}
