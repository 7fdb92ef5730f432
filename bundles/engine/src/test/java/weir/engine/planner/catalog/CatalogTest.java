package weir.engine.planner.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.name;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.query;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.select;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.set;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.stream;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.view;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import weir.api.algebra.Scan;
import weir.api.syntax.Statement;
import weir.engine.fakes.FakeBinderSession;

class CatalogTest {
    private final FakeBinderSession session = new FakeBinderSession();

    @Test
    void aViewIsBoundAnewSoItReadsAStreamAsThatIsNow() {
        session.bind(stream("s", "password", "first"), view("v", select("s", "k")), query("before", select("v", "k")));
        session.bind(stream("s", "password", "second"), query("after", select("V", "K")));

        assertThat(passwordOf("before")).isEqualTo("first");
        assertThat(passwordOf("after")).isEqualTo("second");
    }

    @Test
    void aViewCannotBeBuiltOnItself() {
        session.bind(stream("s"), view("a", select("s", "k")), view("b", select("a", "k")));

        assertThat(session.problemsOf(view("a", select("b", "k"))))
                .singleElement()
                .asString()
                .startsWith("a: 'a' is built on itself");
    }

    @Test
    void viewsNestNoDeeperThanMaxNesting() {
        session.bind(set("max_nesting", "2"), stream("s"), view("a", select("s", "k")), view("b", select("a", "k")));

        assertThat(session.problemsOf(view("c", select("b", "k"))))
                .singleElement()
                .asString()
                .contains("deeper than max_nesting");
    }

    @Test
    void aLiveStreamWithAnEventTimeMustStateItsSlack() {
        assertThat(session.problemsOf(stream("s", "live", "true")))
                .singleElement()
                .asString()
                .startsWith("t: a live stream must say how late");
    }

    @Test
    void anOptionThatNeitherTheTransportNorIntakeReadsIsRefusedWithASuggestion() {
        assertThat(session.problemsOf(stream("s", "uniqe", "k")))
                .singleElement()
                .asString()
                .contains("unknown option 'uniqe'", "'unique'");
    }

    @Test
    void aSetOfADeployedScriptFillsItsOwnDefinitionsAndNoOthers() {
        session.bind(set("key", "of-session"), stream("shared", "password", "${key}"));
        session.deploy(
                "own",
                set("key", "of-script"),
                stream("s", "password", "${key}"),
                query("a", select("s", "k")),
                query("b", select("shared", "k")));
        session.bind(query("c", select("s", "k")));

        assertThat(List.of(passwordOf("a"), passwordOf("b"), passwordOf("c")))
                .containsExactly("of-script", "of-session", "of-script");
        assertThat(session.catalog.settings().toMap()).containsExactly(Map.entry("key", "of-session"));
    }

    @Test
    void aCopyDoesNotSeeLaterChanges() {
        session.bind(stream("s"));
        Catalog copy = session.catalog.copy();
        session.bind(new Statement.Drop(name("stream"), false, name("s")), stream("other"));

        assertThat(copy.names(kind -> true)).containsExactly("s");
        assertThat(session.catalog.names(kind -> true)).containsExactly("other");
    }

    private String passwordOf(String query) {
        return Scan.under(session.planOf(query)).get(0).option("password");
    }
}
