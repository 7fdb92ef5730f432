package weir.flow.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.plugin.Options;
import weir.api.problem.NameSuggestion;
import weir.api.problem.ScriptException;
import weir.api.syntax.Language;
import weir.api.syntax.Name;
import weir.api.syntax.Statement;
import weir.flow.text.FlowBox;
import weir.support.script.NestingDepthCheck;

/** The boxes and declarations of a script, taken in their order. A box that no other reads is a query. */
public final class FlowScriptGraph {
    /** A statement, and the box that must stay unread for it to count, if there is one. */
    private record FlowStatement(
            Statement statement, @Nullable Name unlessRead) {}

    private final Map<String, Name> assigned = byName();
    private final Map<String, FlowBoxAsSelect> boxOutputs = byName();
    private final Map<String, Name> unread = byName();
    private final Set<String> outputs = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> declared = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final List<FlowStatement> steps = new ArrayList<>();
    private Options settings;

    /** A graph that will be given boxes of these names. */
    public FlowScriptGraph(List<Name> boxes, Options settings) {
        boxes.forEach(name -> assigned.putIfAbsent(name.text(), name));
        this.settings = settings;
    }

    /** The settings as the script has left them so far. */
    public Options settings() {
        return settings;
    }

    public void declare(Statement statement) {
        steps.add(new FlowStatement(statement, null));
        if (statement instanceof Statement.Setting setting) {
            settings = settings.with(setting.entry());
        } else if (statement instanceof Statement.CreateStream stream) {
            declared.add(stream.name().text());
        } else if (statement instanceof Statement.CreateTable table) {
            declared.add(table.name().text());
        } else if (statement instanceof Statement.CreateMaterializedView view) {
            declared.add(view.name().text());
        } else if (statement instanceof Statement.CreateView view) {
            declared.add(view.name().text());
        }
    }

    public void add(FlowBox box) {
        Name name = box.name();
        if (!name.equals(assigned.get(name.text())) || declared.contains(name.text())) {
            throw new ScriptException(
                    name.place(), "the name '" + name.text() + "' is taken; each box needs one of its own");
        }
        var boxes = new FlowBoxArgumentReader(box, this);
        if (box.is("output")) {
            outputs.add(name.text());
            steps.add(new FlowStatement(checked(boxes.output()), null));
        } else if (box.is("view")) {
            steps.add(new FlowStatement(checked(boxes.view()), null));
            boxOutputs.put(name.text(), FlowBoxAsSelect.of(name));
        } else {
            FlowBoxAsSelect boxOutput = boxes.boxOutput();
            steps.add(
                    new FlowStatement(checked(new Statement.CreateQuery(name, false, null, boxOutput.select())), name));
            boxOutputs.put(name.text(), boxOutput);
            unread.put(name.text(), name);
        }
    }

    /** Notes a box that had an error, so that those that read it add no errors of their own. */
    public void skip(Name box) {
        boxOutputs.putIfAbsent(box.text(), FlowBoxAsSelect.of(box));
    }

    public List<Statement> statements() {
        return steps.stream()
                .filter(step -> step.unlessRead == null || unread.containsKey(step.unlessRead.text()))
                .map(FlowStatement::statement)
                .toList();
    }

    /** What a box reads under this name: an earlier box, or else a stream, a table or a view. */
    FlowBoxAsSelect read(Name name) {
        String text = name.text();
        Name box = assigned.get(text);
        if (outputs.contains(text)) {
            throw new ScriptException(
                    name.place(), "'" + text + "' is an output, which no box can read; read its input");
        }
        if (boxOutputs.containsKey(text)) {
            unread.remove(text);
            return boxOutputs.get(text);
        }
        if (box == null) {
            refuseMisspeltBox(name);
        } else if (!declared.contains(text)) {
            throw new ScriptException(
                    name.place(), "a box can read only what is assigned above it, and '" + text + "' is not");
        }
        return FlowBoxAsSelect.of(name);
    }

    boolean hasBox(Name name) {
        return boxOutputs.containsKey(name.text());
    }

    /** The engine never hears of boxes, so it could not suggest one. */
    private void refuseMisspeltBox(Name name) {
        if (!declared.isEmpty()
                && !declared.contains(name.text())
                && NameSuggestion.nearest(name.text(), unread.keySet()).isPresent()) {
            throw ScriptException.unknown(
                    name.place(),
                    "box or relation",
                    name.text(),
                    Stream.concat(declared.stream(), boxOutputs.keySet().stream())
                            .toList());
        }
    }

    private Statement checked(Statement statement) {
        new NestingDepthCheck(settings.integer(Language.MAX_NESTING)).check(statement);
        return statement;
    }

    private static <T> Map<String, T> byName() {
        return new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    }
}
