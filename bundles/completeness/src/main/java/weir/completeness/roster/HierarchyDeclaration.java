package weir.completeness.roster;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import weir.api.algebra.Project;
import weir.api.algebra.Scan;
import weir.api.bind.Declaration;
import weir.api.bind.DeclarationKind;
import weir.api.bind.Operand;
import weir.api.bind.PlanContext;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;

/** {@code CREATE HIERARCHY ON stream (levels) FROM table}. A further one on the same stream joins the first one's step. */
public final class HierarchyDeclaration implements DeclarationKind {
    @Override
    public Description describe() {
        return Description.of("hierarchy", "Says which entities send a stream's rows, and how they are grouped.");
    }

    @Override
    public Plan declare(Declaration declaration, PlanContext context) {
        Scan stream = RosterHierarchy.declaredStream(declaration, context);
        Operand table = tableOf(declaration);
        Plan rows = declaration.relation().plan();
        Optional<RosterHierarchy> earlier = RosterHierarchy.under(rows);
        if (earlier.isPresent() && !earlier.get().table().input().equals(table.plan())) {
            throw new ScriptException(
                    table.name().place(),
                    "the hierarchies of one stream share their leaves; declare this one FROM "
                            + earlier.get().name() + " too");
        }
        var levels = new ArrayList<>(earlier.map(RosterHierarchy::levels).orElse(List.of()));
        levels.add(levelsOf(declaration, table, stream));
        List<String> allLevels =
                levels.stream().flatMap(List::stream).distinct().toList();
        var hierarchy = new RosterHierarchy(
                table.name().text(),
                leavesOf(table, stream, allLevels),
                List.copyOf(levels),
                allLevels.stream().filter(stream.schema()::has).toList());
        if (earlier.isEmpty()) {
            return hierarchy.on(
                    rows,
                    new Schema(hierarchy.columns().fields().stream()
                            .filter(column -> !rows.schema().has(column.name()))
                            .toList()));
        }
        Plan first = RosterHierarchy.stepUnder(rows).orElseThrow();
        return rows.transform(step -> step.equals(first) ? hierarchy.on(step.input(), step.own()) : step);
    }

    @Override
    public boolean namesLeaves() {
        return true;
    }

    private static Operand tableOf(Declaration declaration) {
        Operand table = declaration.from();
        if (table == null || declaration.columns().isEmpty()) {
            throw new ScriptException(
                    declaration.kind().place(),
                    "a hierarchy needs its levels and a table of its leaves, as in CREATE HIERARCHY ON scans (line, vehicle) FROM fleet");
        }
        if (!table.isTable()) {
            throw new ScriptException(
                    table.name().place(),
                    "a roster is a table or a view over tables, and "
                            + table.name().text() + " reads a stream");
        }
        return table;
    }

    /** The levels, under the stream's names for those that it has. */
    private static List<String> levelsOf(Declaration declaration, Operand table, Scan stream) {
        var levels = new ArrayList<String>();
        Schema offered = table.plan().schema();
        for (Name level : declaration.columns()) {
            Field column = ColumnByNameFinder.find(offered, level.text())
                    .filter(field -> !isBound(field))
                    .orElseThrow(() -> ScriptException.unknown(
                            level.place(), "column of " + table.name().text(), level.text(), offered.names()));
            Field own = ColumnByNameFinder.find(stream.schema(), column.name()).orElse(column);
            ColumnByNameFinder.findAs(table, column.name(), own.type());
            if (levels.contains(own.name())) {
                throw new ScriptException(
                        level.place(), "the level " + level.text() + " is listed twice; leave one out");
            }
            levels.add(own.name());
        }
        Name last = declaration.columns().get(levels.size() - 1);
        if (!stream.schema().has(levels.get(levels.size() - 1))) {
            throw new ScriptException(
                    last.place(),
                    "a row finds its leaf by the last level, and " + stream.name() + " has no column " + last.text()
                            + "; add it, or end the levels with one that it has");
        }
        return List.copyOf(levels);
    }

    private static Plan leavesOf(Operand table, Scan stream, List<String> levels) {
        var columns = new ArrayList<Assignment>();
        for (Field column : table.plan().schema().fields()) {
            Optional<Field> own = ColumnByNameFinder.find(stream.schema(), column.name());
            if (!isBound(column) && (own.isEmpty() || levels.contains(own.get().name()))) {
                columns.add(new Assignment(own.orElse(column).name(), Expression.Reference.to(column)));
            }
        }
        Type time = RosterHierarchy.timeType(stream);
        for (String bound : List.of(RosterHierarchy.SINCE, RosterHierarchy.UNTIL)) {
            columns.add(new Assignment(
                    bound,
                    ColumnByNameFinder.findAs(table, bound, time)
                            .<Expression>map(Expression.Reference::to)
                            .orElse(new Expression.Literal(null, time))));
        }
        return new Project(table.plan(), columns).plan();
    }

    private static boolean isBound(Field column) {
        return column.name().equalsIgnoreCase(RosterHierarchy.SINCE)
                || column.name().equalsIgnoreCase(RosterHierarchy.UNTIL);
    }
}
