package weir.engine.planner.script;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.declare;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.name;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.options;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.query;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.select;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.stream;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.view;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import weir.api.algebra.Scan;
import weir.api.bind.Declaration;
import weir.api.bind.DeclarationKind;
import weir.api.bind.PlanContext;
import weir.api.bind.QueryDeclarationKind;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.syntax.Statement;
import weir.engine.fakes.CommitCountingTransport;
import weir.engine.fakes.FakeBinderSession;
import weir.engine.fakes.FakeQueryEnvironments;
import weir.engine.planner.plan.QueryDeclarations;

class ScriptBinderTest {
    private static final Parameter LEVEL = Parameter.optional("level", Parameter.Kind.INTEGER, "any number");

    private final FakeBinderSession session = new FakeBinderSession();

    /** Wraps a relation in a step of its own name. */
    private record Wrapping(String name, boolean followed) implements DeclarationKind {
        @Override
        public Description describe() {
            return Description.of(name, "Wraps a relation.");
        }

        @Override
        public Plan declare(Declaration declaration, PlanContext context) {
            return Plan.carrying(
                    name, Parameters.NONE, List.of(declaration.relation().plan()), Schema.EMPTY);
        }

        @Override
        public boolean isFollowed() {
            return followed;
        }
    }

    private static final class Priority implements QueryDeclarationKind {
        @Override
        public Description describe() {
            return Description.of("priority", "Stands on a query.", LEVEL);
        }

        @Override
        public Plan declare(Declaration declaration, PlanContext context) {
            throw new ScriptException(declaration.relation().name().place(), "is no query");
        }

        @Override
        public void checkOnQuery(Options options) {
            if (options.integer(LEVEL) < 0) {
                throw options.wrong(LEVEL, "at least 0");
            }
        }
    }

    @BeforeEach
    void offerDeclarations() {
        session.surroundings.with(
                new Wrapping("fixed", false),
                new Wrapping("followed", true),
                new Priority(),
                FakeQueryEnvironments.operator("fixed"),
                FakeQueryEnvironments.operator("followed"));
    }

    @Test
    void aResultHasTheSelectedColumnsInTheirOrder() {
        session.bind(stream("s"), query("q", select("s", "k", "t")));

        assertThat(session.planOf("q").schema().fields())
                .containsExactly(new Field("k", Type.BIGINT), new Field("t", Type.TIMESTAMP));
    }

    @Test
    void allMistakesAreReportedButNotThoseThatFollowFromAnother() {
        List<String> problems = session.problemsOf(
                stream("s"),
                view("v", select("nowhere", "k")),
                query("a", select("v", "k")),
                query("b", select("s", "x", "y")));

        assertThat(problems)
                .map(problem -> problem.substring(0, problem.indexOf(':')))
                .containsExactly("nowhere", "x", "y");
    }

    @Test
    void aRelationThatAnotherIsBuiltOnCannotBeDropped() {
        session.bind(stream("s"), view("v", select("s", "k")));

        assertThat(session.problemsOf(new Statement.Drop(name("stream"), false, name("s"))))
                .containsExactly("s: 'v' is built on 's'; drop that first");
    }

    @Test
    void twoQueriesCannotWriteToOneSink() {
        Statement sink =
                new Statement.CreateSink(name("out"), false, options("transport", CommitCountingTransport.NAME));
        Statement insert = new Statement.CreateQuery(null, false, name("out"), select("s", "k"));

        assertThat(session.problemsOf(stream("s"), sink, insert, insert))
                .singleElement()
                .asString()
                .startsWith("out: the query q1 writes there already");
    }

    @Test
    void aScriptThatIsDeployedAgainReplacesItsOwnQueriesAlone() {
        session.deploy("one", stream("s"), query("a", select("s", "k")));
        session.deploy("two", query("b", select("s", "k")));

        BoundScript again = session.deploy("one", stream("s"), query("c", select("s", "t")));

        assertThat(again.droppedQueries()).containsExactly("a");
        assertThat(session.catalog.queries()).containsExactlyInAnyOrder("b", "c");
    }

    @Test
    void declarationsWrapARelationInTheOrderInWhichTheyWereMade() {
        session.bind(stream("s"), declare("followed", "s"), declare("fixed", "s"), query("q", select("s", "k")));

        assertThat(session.planOf("q").steps()).map(Plan::kind).containsSubsequence(Scan.KIND, "followed", "fixed");
    }

    @Test
    void aRunningQueryFollowsOnlyTheDeclarationsThatSaySo() {
        session.bind(stream("s"), query("q", select("s", "k")));

        session.bind(declare("fixed", "s"));
        assertThat(replanned("q")).isEmpty();

        session.bind(declare("followed", "s"));
        assertThat(replanned("q").orElseThrow().steps())
                .map(Plan::kind)
                .contains("followed")
                .doesNotContain("fixed");
    }

    @Test
    void aPlugInsDeclarationOnAQueryStaysWithItsPlanUntilItIsDropped() {
        Statement drop = new Statement.Undeclare(name("priority"), false, name("b"));
        session.bind(
                stream("s"),
                query("a", select("s", "k")),
                query("b", select("s", "k")),
                declare("PRIORITY", "a", "level", "3"),
                declare("priority", "b", "level", "4"),
                drop);

        assertThat(QueryDeclarations.of(session.planOf("a")).find("priority")).contains(options("level", "3"));
        assertThat(session.planOf("b")).isEqualTo(session.planOf("a").input());
        assertThat(session.problemsOf(drop)).containsExactly("priority: b has no PRIORITY to drop");
    }

    @Test
    void aDeclarationOnAQueryIsCheckedByItsPlugIn() {
        session.bind(stream("s"), query("q", select("s", "k")));

        assertThat(session.problemsOf(
                        declare("priority", "q", "level", "-1"),
                        declare("priority", "s"),
                        declare("priority", "absent")))
                .satisfiesExactly(
                        problem -> assertThat(problem).contains("level must be at least 0"),
                        problem -> assertThat(problem).isEqualTo("s: is no query"),
                        problem -> assertThat(problem).startsWith("absent: unknown query"));
    }

    @Test
    void sheddingWithoutItsBundleNamesThatBundle() {
        assertThat(session.problemsOf(stream("s"), declare("shedding", "s")))
                .singleElement()
                .asString()
                .contains("SHEDDING needs the shedders bundle");
    }

    private Optional<Plan> replanned(String name) {
        QueryReplanner.ReplannedQuery running = requireNonNull(session.running.get(name));
        return new QueryReplanner(session.catalog, QueryReplanner.ReplanCause.DECLARATIONS, Map.of(), List.of())
                .replan(running.query(), running.definition())
                .map(next -> next.query().plan());
    }
}
