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
import weir.api.io.ValueText;
import weir.api.operator.Loss;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.web.watch.RecentQueryResults;
import weir.web.watch.SessionMonitor;

/** The smaller answers. */
public final class HttpApiResponses {
    private static final int LONGEST_RAW = 2000;

    /**
     * @param id tells it from others that have had its name
     * @param label the place of the column that is the rows' COMPLETENESS()
     */
    public record QueryDetailView(
            String id,
            SessionOverview.QuerySummaryView summary,
            List<ColumnView> columns,
            @Nullable Integer label,
            boolean revises,
            @Nullable List<Integer> key,
            List<StepView> steps) {}

    /** @param key the columns by which its rows are looked up */
    public record MaterializedViewSummary(
            String name, Query.State state, String reason, List<ColumnView> columns, List<String> key) {}

    public record ColumnView(String name, Type.Kind type) {}

    public record StepView(int depth, String kind, String details, String bundle, boolean repeated, long rows) {
        static StepView of(Query.Step step) {
            return new StepView(step.depth(), step.kind(), step.details(), step.bundle(), step.repeated(), step.rows());
        }
    }

    /**
     * @param skipped how many rows came before these that the reader has not had
     * @param times each row's event time
     */
    public record RowsView(long skipped, List<Long> times, List<List<@Nullable Object>> rows) {}

    public record DroppedRowView(Loss.Reason reason, long position, String detail, String raw) {
        static DroppedRowView of(Loss loss) {
            return new DroppedRowView(
                    loss.reason(),
                    loss.position(),
                    loss.detail(),
                    loss.raw().length() > LONGEST_RAW ? loss.raw().substring(0, LONGEST_RAW) + "…" : loss.raw());
        }
    }

    public record PluginView(
            String kind, String name, String help, String bundle, boolean outranked, List<OptionView> parameters) {}

    public record OptionView(
            String name,
            Parameter.Kind kind,
            boolean required,
            @Nullable String fallback,
            List<String> choices,
            String help) {
        static OptionView of(Parameter parameter) {
            return new OptionView(
                    parameter.name(),
                    parameter.kind(),
                    parameter.required(),
                    parameter.fallback(),
                    parameter.choices(),
                    parameter.help());
        }
    }

    /** It leaves out the line's text, which may hold a secret. */
    public record ProblemView(String file, int line, int column, String message) {}

    private HttpApiResponses() {}

    public static QueryDetailView detail(Query query, SessionMonitor monitor) {
        return new QueryDetailView(
                monitor.results(query).id(),
                SessionOverview.QuerySummaryView.of(query),
                columnViews(query),
                labelOf(query, monitor.session()),
                query.revises(),
                query.key().orElse(null),
                query.steps().stream().map(StepView::of).toList());
    }

    public static List<ColumnView> columnViews(Query query) {
        return query.schema().fields().stream()
                .map(field -> new ColumnView(field.name(), field.type().kind()))
                .toList();
    }

    /** A column of data may well hold the same words. */
    private static @Nullable Integer labelOf(Query query, Session session) {
        List<Query.Origin> origins = query.origins();
        return IntStream.range(0, origins.size())
                .filter(column -> isLabel(origins.get(column)) || isLabelOfView(origins.get(column), query, session))
                .boxed()
                .findFirst()
                .orElse(null);
    }

    private static boolean isLabel(Query.Origin origin) {
        return origin.step().equals("label") && origin.column().matches("\\W?completeness.*");
    }

    private static boolean isLabelOfView(Query.Origin origin, Query reader, Session session) {
        return origin.step().equals("view_scan")
                && session.queries().stream()
                        .filter(view -> view.keepsView() && reader.inputs().contains(view.name()))
                        .anyMatch(view -> view.schema().has(origin.column())
                                && isLabel(
                                        view.origins().get(view.schema().names().lastIndexOf(origin.column()))));
    }

    public static List<MaterializedViewSummary> views(Session session) {
        return session.queries().stream()
                .filter(Query::keepsView)
                .map(view -> new MaterializedViewSummary(
                        view.name(),
                        view.status().state(),
                        view.status().reason(),
                        columnViews(view).subList(1, view.schema().size()),
                        view.key().orElse(List.of()).stream()
                                .map(view.schema().names()::get)
                                .toList()))
                .toList();
    }

    public static RowsView rows(RecentQueryResults.ResultPage page, ZoneId zone) {
        var texts = new ValueText(zone);
        var times = new ArrayList<Long>();
        var rows = new ArrayList<List<@Nullable Object>>();
        for (Batch batch : page.rows()) {
            for (int row = 0; row < batch.size(); row++) {
                var values = new ArrayList<@Nullable Object>();
                for (Column column : batch.columns()) {
                    // A browser would round a DECIMAL, and the numbers within a nested value, unless they are texts.
                    values.add(
                            column.type().isBasic() && column.type() != Type.TIMESTAMP
                                    ? column.value(row)
                                    : texts.of(column, row));
                }
                rows.add(values);
                times.add(batch.times()[row]);
            }
        }
        return new RowsView(page.skipped(), times, rows);
    }

    public static List<DroppedRowView> dropped(Session session, String input) {
        return session.intakes().stream()
                .filter(intake -> intake.name().equalsIgnoreCase(input))
                .flatMap(intake -> intake.latest().stream())
                .map(DroppedRowView::of)
                .toList();
    }

    public static List<DroppedRowView> dropped(Query query) {
        return query.dropped().latest().stream().map(DroppedRowView::of).toList();
    }

    public static List<PluginView> plugins(Engine engine) {
        return engine.plugins().stream()
                .map(plugin -> new PluginView(
                        plugin.extensionPoint(),
                        plugin.description().name(),
                        plugin.description().help(),
                        plugin.bundle(),
                        plugin.outranked(),
                        plugin.description().parameters().stream()
                                .map(OptionView::of)
                                .toList()))
                .toList();
    }

    public static List<ProblemView> problemViews(ScriptException wrong) {
        return wrong.problems().stream()
                .map(problem -> new ProblemView(
                        problem.place().file(),
                        problem.place().line(),
                        problem.place().column(),
                        problem.message()))
                .toList();
    }
}
