package weir.web.view;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.engine.Engine;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.operator.Loss;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.time.Timestamps;
import weir.web.watch.RecentResults;

/** The smaller answers. */
public final class ApiViews {
    private static final int LONGEST_RAW = 2000;

    /**
     * @param id tells it from others that have had its name
     * @param label the place of the column that is the rows' COMPLETENESS()
     */
    public record Detail(
            String id,
            SessionOverview.Summary summary,
            List<Heading> columns,
            @Nullable Integer label,
            boolean revises,
            List<Step> steps) {}

    public record Heading(String name, Type type) {}

    public record Step(int depth, String kind, String details, String bundle, boolean repeated, long rows) {
        static Step of(Query.Step step) {
            return new Step(step.depth(), step.kind(), step.details(), step.bundle(), step.repeated(), step.rows());
        }
    }

    /**
     * @param skipped how many rows came before these that the reader has not had
     * @param times each row's event time
     */
    public record Rows(long skipped, List<Long> times, List<List<@Nullable Object>> rows) {}

    public record Dropped(Loss.Reason reason, long position, String detail, String raw) {
        static Dropped of(Loss loss) {
            return new Dropped(
                    loss.reason(),
                    loss.position(),
                    loss.detail(),
                    loss.raw().length() > LONGEST_RAW ? loss.raw().substring(0, LONGEST_RAW) + "…" : loss.raw());
        }
    }

    public record Offered(
            String kind, String name, String help, String bundle, boolean outranked, List<Option> parameters) {}

    public record Option(
            String name,
            Parameter.Kind kind,
            boolean required,
            @Nullable String fallback,
            List<String> choices,
            String help) {
        static Option of(Parameter parameter) {
            return new Option(
                    parameter.name(),
                    parameter.kind(),
                    parameter.required(),
                    parameter.fallback(),
                    parameter.choices(),
                    parameter.help());
        }
    }

    /** It leaves out the line's text, which may hold a secret. */
    public record Fault(String file, int line, int column, String message) {}

    private ApiViews() {}

    public static Detail detail(Query query, RecentResults results) {
        return new Detail(
                results.id(),
                SessionOverview.Summary.of(query),
                headings(query),
                labelOf(query),
                query.revises(),
                query.steps().stream().map(Step::of).toList());
    }

    public static List<Heading> headings(Query query) {
        return query.schema().fields().stream()
                .map(field -> new Heading(field.name(), field.type()))
                .toList();
    }

    /** A column of data may well hold the same words. */
    private static @Nullable Integer labelOf(Query query) {
        List<Query.Origin> origins = query.origins();
        return IntStream.range(0, origins.size())
                .filter(column -> origins.get(column).step().equals("label")
                        && origins.get(column).column().matches("\\W?completeness.*"))
                .boxed()
                .findFirst()
                .orElse(null);
    }

    public static Rows rows(RecentResults.Portion portion, ZoneId zone) {
        var times = new ArrayList<Long>();
        var rows = new ArrayList<List<@Nullable Object>>();
        for (Batch batch : portion.rows()) {
            for (int row = 0; row < batch.size(); row++) {
                var values = new ArrayList<@Nullable Object>();
                for (Column column : batch.columns()) {
                    values.add(
                            column.type() == Type.TIMESTAMP && column.value(row) instanceof Long time
                                    ? Timestamps.format(time, zone)
                                    : column.value(row));
                }
                rows.add(values);
                times.add(batch.times()[row]);
            }
        }
        return new Rows(portion.skipped(), times, rows);
    }

    public static List<Dropped> dropped(Session session, String input) {
        return session.intakes().stream()
                .filter(intake -> intake.name().equalsIgnoreCase(input))
                .flatMap(intake -> intake.latest().stream())
                .map(Dropped::of)
                .toList();
    }

    public static List<Dropped> dropped(Query query) {
        return query.dropped().latest().stream().map(Dropped::of).toList();
    }

    public static List<Offered> plugins(Engine engine) {
        return engine.plugins().stream()
                .map(plugin -> new Offered(
                        plugin.extensionPoint(),
                        plugin.description().name(),
                        plugin.description().help(),
                        plugin.bundle(),
                        plugin.outranked(),
                        plugin.description().parameters().stream()
                                .map(Option::of)
                                .toList()))
                .toList();
    }

    public static List<Fault> faults(ScriptException wrong) {
        return wrong.problems().stream()
                .map(problem -> new Fault(
                        problem.place().file(),
                        problem.place().line(),
                        problem.place().column(),
                        problem.message()))
                .toList();
    }
}
