package weir.engine.planner.stored;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.query;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.select;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.stream;
import static weir.engine.fakes.PrebuiltSyntaxTreeLanguage.view;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import weir.api.algebra.Project;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.state.StateReader;
import weir.api.time.TimeAmount;
import weir.engine.fakes.FakeBinderSession;
import weir.engine.planner.catalog.SubmittedScript;
import weir.engine.planner.script.BoundScript;
import weir.engine.planner.script.QueryReplanner;
import weir.engine.planner.script.ScriptBinder;

class StoredCatalogTest {
    private static final Path HOME = Path.of("").toAbsolutePath();

    private final FakeBinderSession session = new FakeBinderSession();

    @Test
    void aPlanComesBackAsItWasThoughARewriteHasComeSince() {
        session.bind(stream("s", "password", "plain"), view("v", select("s", "k")), query("q", select("v", "k")));
        byte[] bytes = stored();
        session.surroundings.with(new Rewrite() {
            @Override
            public Description describe() {
                return Description.of("newer", "Adds a step.");
            }

            @Override
            public Phase phase() {
                return Phase.IMPLEMENT;
            }

            @Override
            public Plan apply(Plan plan, PlanContext context) {
                return Project.keeping(plan).plan();
            }
        });

        StoredCatalog read = read(bytes);

        assertThat(read.queries())
                .singleElement()
                .extracting(stored -> stored.query().plan())
                .isEqualTo(session.planOf("q"));
        assertThat(read.catalog().names(kind -> true)).containsExactly("s", "v");
    }

    @Test
    void theValueOfAVariableIsNotStoredButFilledInAgain() {
        SubmittedScript script =
                session.language.script("script", stream("s", "password", "${secret}"), query("q", select("s", "k")));
        BoundScript bound = new ScriptBinder(
                        script, session.catalog, session.surroundings.planning("secret", "hunter2"), Map.of())
                .bind(false);
        session.running.put(
                "q",
                new QueryReplanner.ReplannedQuery(
                        bound.queries().get(0),
                        requireNonNull(bound.definitions().get("q"))));

        byte[] bytes = stored();

        assertThat(new String(bytes, StandardCharsets.ISO_8859_1))
                .contains("${secret}")
                .doesNotContain("hunter2");
        assertThat(read(bytes, "secret", "changed")
                        .queries()
                        .get(0)
                        .query()
                        .scans()
                        .get(0)
                        .option("password"))
                .isEqualTo("changed");
    }

    @Test
    void aStepThatIsReadTwiceAtEachLevelIsStoredOnce() {
        Parameters values = Parameters.NONE
                .with("list", List.of(1L, 2L))
                .with("nested", Parameters.NONE.with("text", "x").with("flag", true))
                .with("length", new TimeAmount(3, TimeAmount.Unit.HOUR))
                .with(
                        "column",
                        new Assignment(
                                "c",
                                new Expression.Call(
                                        "f",
                                        List.of(
                                                new Expression.Literal(null, Type.DOUBLE),
                                                new Expression.Reference("k", Type.BIGINT)),
                                        Type.STRING)));
        Plan plan = Plan.making("leaf", values, List.of(), Schema.of(new Field("k", Type.BIGINT)));
        for (int level = 0; level < 30; level++) {
            plan = Plan.carrying("both", Parameters.NONE, List.of(plan, plan), Schema.EMPTY);
        }

        byte[] bytes = PlanCodec.write(plan);

        assertThat(bytes.length).isLessThan(2000);
        assertThat(PlanCodec.read(bytes)).isEqualTo(plan);
    }

    private byte[] stored() {
        return new StoredCatalog(
                        session.catalog,
                        session.running.values().stream()
                                .map(each -> new StoredCatalog.StoredPlan(each.query(), each.definition()))
                                .toList())
                .toBytes(HOME);
    }

    private StoredCatalog read(byte[] bytes, String... settings) {
        return StoredCatalog.read(
                new StateReader(bytes, 2), HOME, Options.NONE, session.surroundings.planning(settings));
    }
}
